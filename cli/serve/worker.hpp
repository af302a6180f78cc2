// The process that does one job, and what it and the server say to each other.
//
// Each message is a line. The server sends the job, and then "pause", "resume" or "cancel". The worker
// sends a word, a space and JSON; its last word is "end", with the job's problem or null.
#pragma once

#include <hag/value.hpp>

#include "cli/settings/settings.hpp"
#include "runtime/core/confinement.hpp"

namespace hag::cli::serve {

inline constexpr int worker_input = 3;
inline constexpr int worker_output = 4;
// Set in a worker's environment, to the folder that goes when the job ends.
inline constexpr const char* worker_variable = "HAG_JOB_FOLDER";

// What the operator has chosen, which is the same for every job.
struct Terms {
  Settings settings;
  std::set<Privilege> allowed;
  std::vector<std::string> server_names;  // Of the settings' MCP servers.
};

Result<Terms> read_terms(const Arguments& arguments);

// Gives the exit status.
int work_on_job(const Cancellation& interruption);

}  // namespace hag::cli::serve
