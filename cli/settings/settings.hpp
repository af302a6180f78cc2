// What the flags, the environment and the settings file ask of a run.
#pragma once

#include "cli/settings/command.hpp"
#include "cli/settings/suite_settings.hpp"
#include "interpreter/runner/runner.hpp"

namespace hag::cli {

struct Settings {
  std::filesystem::path file;  // Empty if there is none.
  interpreter::RunOptions run;
  SuiteSettings suite;
  bool quiet = false;
  bool debug = false;
  std::string overridden;  // Which flag or variable takes the place of one of the project's settings.
  // For `hag do`.
  std::string objective;
  std::string start_url;
};

Flag config_flag();

// The flags that suit any command which drives a browser.
std::vector<Flag> settings_flags();

// What --config names, else the hag.json for `start`, a script or a folder. Empty if there is none.
Result<std::filesystem::path> settings_file_for(const std::filesystem::path& start,
                                                const Arguments& arguments);

// Flags beat the environment, then the project that --project names, then the rest of `file`. Changes nothing
// and starts nothing.
Result<Settings> read_settings(const Arguments& arguments, const std::filesystem::path& file);

// For each project that --project names, or else for all. A file that has none gives one.
Result<std::vector<Settings>> read_projects(const Arguments& arguments, const std::filesystem::path& file);

// The options of a run that begins now. With --debug, makes a new folder for it and says where.
Result<interpreter::RunOptions> start_run(const Settings& settings);

}  // namespace hag::cli
