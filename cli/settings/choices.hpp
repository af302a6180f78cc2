// The table of settings, and what the flags, the environment and the file each say of them.
#pragma once

#include <array>

#include "cli/settings/command.hpp"
#include "cli/settings/settings_file.hpp"

namespace hag::cli {

// Each beats those after it.
enum class Origin { flag, environment, project, file };
inline constexpr std::array origins = {Origin::flag, Origin::environment, Origin::project, Origin::file};

inline bool is_in_file(Origin origin) {
  return origin >= Origin::project;
}

// Which commands take a setting's flag: any that drives a browser, or `hag run` alone.
enum class Audience { all, suite };

// The flags of the table's settings.
std::vector<Flag> choice_flags(Audience audience = Audience::all);

class Choices {
 public:
  // Refuses unknown keys, and values of the wrong type even where they are overridden or in another
  // project. `project` is empty for none.
  static Result<Choices> read(const Arguments& arguments, const SettingsFile& file,
                              const std::string& project);

  // The value in force, by its key in the file, or null.
  const Value& operator[](std::string_view key) const;
  // What one origin says, or null.
  const Value& from(Origin origin, std::string_view key) const { return from(origin)[key]; }
  const Value& from(Origin origin) const { return said_.at(static_cast<size_t>(origin)); }

  // That of the value in force; the file, if there is none.
  Origin origin_of(std::string_view key) const;
  // For a message: the flag, the variable, or the key with its place.
  std::string subject_of(std::string_view key) const;
  // The way to it in the file, such as "/projects/phone/device".
  std::string way_to(std::string_view key) const;
  // One that the file gives is relative to the file.
  std::string path(std::string_view key) const;

 private:
  SettingsFile file_;
  std::string project_;
  std::array<Value, origins.size()> said_;
};

// A usage error at the first key of `object` that is not known. `way` leads to the object.
Result<void> check_keys(const SettingsFile& file, const std::string& way, const Value& object,
                        const std::vector<std::string>& known);

}  // namespace hag::cli
