// Hands each project of each batch to the runner, with its application running.
#pragma once

#include "cli/scripts/scripts.hpp"
#include "runtime/browser/baselines.hpp"

namespace hag::cli {

// Starts it, unless it is the one that runs. Gives its base URL, or "" to leave the one in force.
Result<std::string> switch_application(std::optional<Application>& application,
                                       const ApplicationSettings& wanted, const Cancellation& cancellation);

struct BatchRun {
  interpreter::Runner& runner;
  std::optional<Application>& application;
  std::shared_ptr<browser::BaselineClaims> claims = std::make_shared<browser::BaselineClaims>();
  // Takes an error that belongs to no test.
  std::function<void(const Error&)> complain = report;
  // These two may be empty.
  std::function<void(interpreter::RunOptions&)> adjust;
  std::function<void(const Batch&, const Secrets&)> after_project;

  // Gives the exit status.
  int run(const std::vector<Batch>& batches) const;
};

}  // namespace hag::cli
