// The one task of `hag do`, as the command line, the settings and the terminal give it.
#pragma once

#include "cli/settings/settings.hpp"
#include "interpreter/policy/lone_task.hpp"

namespace hag::cli {

struct TaskRequest {
  agent::Task task;
  std::string url;               // Empty to start on a blank page.
  std::string schema;            // The file that the type of the answer came from.
  std::filesystem::path script;  // Where to keep it, if anywhere.
};

// Refuses what it can before a model is paid.
Result<TaskRequest> read_task_request(const Arguments& arguments, const Settings& settings);

// In a browser of its own, and with the tools of the settings' servers. `reporter` is only told of the page.
Result<interpreter::LoneResult> carry_out(TaskRequest& task_request, const interpreter::RunOptions& run,
                                          interpreter::Reporter& reporter);

// The parts of a request that the shell verbs have too.

Result<Value> schema_in(const std::string& file);
Result<void> check_replaceable(const std::filesystem::path& script, bool is_forced);
// With no script to declare them, every secret that the user has given is for this task.
void declare_secrets(const interpreter::Inputs& inputs, interpreter::Redactor& redactor);
// Those of the settings' servers.
Result<void> add_tools(agent::Task& task, interpreter::Servers& servers);

}  // namespace hag::cli
