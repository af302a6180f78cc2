// A settings file: where it is, what it holds, and on which line.
#pragma once

#include <filesystem>
#include <hag/error.hpp>
#include <hag/value.hpp>
#include <map>
#include <string>

namespace hag::cli {

struct SettingsFile {
  std::filesystem::path path;
  Value content = Value::Object{};
  // "hag.json:3:5" for each key and each object in a list, by its way from the top, such as
  // "/inventory/0/name".
  std::map<std::string, std::string> places;

  std::string place_of(const std::string& way) const;
};

// The nearest hag.json at or above `start`, a script or a folder, and within its repository. Empty if there
// is none.
Result<std::filesystem::path> find_settings_file(const std::filesystem::path& start);

// Takes comments and trailing commas. No error quotes a value.
Result<SettingsFile> read_settings_file(const std::filesystem::path& path);

}  // namespace hag::cli
