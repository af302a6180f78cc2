// Makes a session's statements fit the file that they are saved in.
#pragma once

#include <filesystem>
#include <string>

namespace hag::cli::mcp_server {

// Paths become relative to `file`. Unless `test` is empty, all but the declarations become a test of that
// name.
std::string fitted_to_file(const std::string& source, const std::filesystem::path& file,
                           const std::string& test);

}  // namespace hag::cli::mcp_server
