// Text in other encodings than UTF-8.
#pragma once

#include <hag/error.hpp>
#include <string>

namespace hag {

// From UTF-16 if a byte-order mark says so, else from `encoding` if there is one and no mark. Bytes that
// do not fit are given back as they are, so that the caller's check for UTF-8 can say where.
Result<std::string> to_utf8(std::string bytes, std::string encoding = "");

}  // namespace hag
