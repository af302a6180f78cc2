// Text files as editors and spreadsheets save them.
#pragma once

#include <filesystem>
#include <hag/error.hpp>
#include <string>

namespace hag::stdlib {

// The file as UTF-8 with no byte-order mark. It may be UTF-8, or UTF-16 that starts with such a mark,
// or in `encoding`, which is a name that iconv knows.
Result<std::string> read_text_file(const std::filesystem::path& path, const std::string& encoding = "");

}  // namespace hag::stdlib
