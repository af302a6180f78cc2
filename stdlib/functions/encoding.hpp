// Text files as editors and spreadsheets save them.
#pragma once

#include <filesystem>
#include <hag/error.hpp>
#include <hag/value.hpp>
#include <string>

namespace hag::stdlib {

// A failure unless the bytes that `function` has decoded are UTF-8.
Result<Value> as_decoded_text(std::string bytes, std::string_view function);

// The file as UTF-8 with no byte-order mark. It may be UTF-8, or UTF-16 that starts with such a mark,
// or in `encoding`, which is a name that iconv knows.
Result<std::string> read_text_file(const std::filesystem::path& path, const std::string& encoding = "");

}  // namespace hag::stdlib
