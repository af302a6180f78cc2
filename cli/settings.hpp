// What the flags and the environment ask of a run.
#pragma once

#include "cli/command.hpp"
#include "interpreter/runner.hpp"

namespace hag::cli {

struct Settings {
  interpreter::RunOptions run;
  bool quiet = false;
};

// The flags that suit any command which drives a browser.
std::vector<Flag> settings_flags();

// Flags beat the environment.
Result<Settings> read_settings(const Arguments& arguments);

}  // namespace hag::cli
