// The script that `hag do -o` keeps of a task.
#pragma once

#include "cli/scripts/task_request.hpp"

namespace hag::cli {

struct KeptScript {
  std::string source;     // Passes `hag check`.
  std::string shortfall;  // If not empty, what it cannot do without a model, and why.
};

// A file's path as seen from the script. Anything else stays as it is.
std::string seen_from(const std::filesystem::path& script, const std::string& address);

// `task_request.task` is the task as it was run, with `compile` set.
Result<KeptScript> write_script(const TaskRequest& task_request, const interpreter::LoneResult& outcome,
                                const interpreter::RunOptions& run);

}  // namespace hag::cli
