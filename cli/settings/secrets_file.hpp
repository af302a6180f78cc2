// Reads the file that --secrets-file names.
#pragma once

#include <filesystem>
#include <hag/error.hpp>
#include <map>
#include <string>

namespace hag::cli {

// It holds NAME=VALUE lines, as a .env file does, or one JSON object. No error quotes any of it.
Result<std::map<std::string, std::string>> read_secrets_file(const std::filesystem::path& path);

}  // namespace hag::cli
