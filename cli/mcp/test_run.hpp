// One run of scripts, on a thread of its own, so that it can wait in an AI step from one call to the next.
#pragma once

#include <atomic>
#include <thread>

#include "cli/mcp/run_log.hpp"

namespace hag::cli::mcp_server {

// It uses the project until it is over.
class TestRun {
 public:
  enum class Mode {
    list,    // Nothing runs.
    frozen,  // As in CI.
    update,  // The agent is the model.
  };

  TestRun(Project& project, const std::string& path, Mode mode);
  ~TestRun();

  // Waits until it is over or needs the agent, or for as long as a client will. Cancelling that ends the run.
  Reply await(const Cancellation& cancellation, bool in_full = false);
  void stop() { stop_.cancel(); }

  // Whether await() has told of its end.
  bool is_over() const { return !thread_.joinable(); }
  AgentModel& model() { return *model_; }

 private:
  Result<int> run(Arguments arguments);
  int run_tests(const std::vector<Batch>& batches, interpreter::RunPolicy policy);
  void adjust(interpreter::RunOptions& options, const std::vector<Batch>& batches) const;

  Project& project_;
  Mode mode_;
  Cancellation stop_;
  std::shared_ptr<AgentModel> model_;
  RunLog log_;
  int status_ = 0;
  std::atomic<bool> has_ended_ = false;
  std::jthread thread_;
};

}  // namespace hag::cli::mcp_server
