// What the server knows of its folder, through all sessions and runs.
#pragma once

#include <map>

#include "cli/settings/settings.hpp"

namespace hag::cli::mcp_server {

struct SavedScript {
  std::string text;
  std::map<std::string, std::string> passwords;  // Those that the agent wrote out, by their names there.
};

struct Project {
  Arguments arguments;
  std::optional<Application> application;
  Secrets hidden;                                      // Every one that a session has met.
  std::map<std::filesystem::path, SavedScript> saved;  // By absolute path.
  std::map<std::string, std::string> failed_steps;  // Why an AI step failed when it last ran, by its place.
};

}  // namespace hag::cli::mcp_server
