// Undoes the compression of an HTTP body.
#pragma once

#include <hag/error.hpp>
#include <string>

namespace hag::net {

// `coding` is the value of Content-Encoding. A failure for any but gzip and deflate, for damaged data, and
// past `max_body_bytes`.
Result<std::string> decoded_body(std::string body, const std::string& coding);

}  // namespace hag::net
