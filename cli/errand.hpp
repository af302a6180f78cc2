// The one task of `hag do`, as the command line, the settings and the terminal give it.
#pragma once

#include "cli/settings.hpp"

namespace hag::cli {

struct Errand {
  agent::Task task;
  std::string url;               // Empty to start on a blank page.
  std::string schema;            // The file that the type of the answer came from.
  std::filesystem::path script;  // Where to keep it, if anywhere.
};

// Refuses what it can before a model is paid.
Result<Errand> read_errand(const Arguments& arguments, const Settings& settings);

}  // namespace hag::cli
