// What an agent's statements may do. A page can mislead an agent as it can a model, so hosts and secrets have
// the same rules.
#pragma once

#include "cli/settings/settings.hpp"
#include "interpreter/eval/host.hpp"
#include "runtime/agent/policy.hpp"

namespace hag::cli::mcp_server {

// Those that the user has given, in whichever way.
Secrets given_secrets(const interpreter::Inputs& inputs);

// Its secrets are the given ones alone: a password that the agent wrote out is the agent's own.
agent::Policy policy_for(const interpreter::RunOptions& run);

Result<void> guard_page(Page& page, const agent::Policy& policy);

// The name of the given secret that `word` stands for, if there is one.
std::optional<std::string> secret_called(const std::string& word, const agent::Policy& policy);

// Refuses what could go round the guard.
Result<void> check_statement(const grammar::Statement& statement, const stdlib::Library& library,
                             const agent::Policy& policy);

// For Host::new_lock_policy. It refuses the addresses and files that the guard does not see.
std::unique_ptr<interpreter::LockPolicy> new_step_checker(interpreter::Evaluator& evaluator);

// Fails for a path that leads out of the server's folder.
Result<void> check_in_project(const std::filesystem::path& path);

}  // namespace hag::cli::mcp_server
