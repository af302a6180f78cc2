// What the attempts of a run share: its state, and the world that their scripts see.
#pragma once

#include <mutex>

#include "interpreter/eval/sessions.hpp"
#include "interpreter/eval/time_limit.hpp"
#include "interpreter/runner/runner.hpp"

namespace hag::interpreter {

// Lasts from one group of scripts to the next. May be used from several threads.
struct RunState {
  RunState(RunPolicy given, Reporter& follower, Cancellation signal)
      : policy(std::move(given)),
        reporter(follower),
        interruption(std::move(signal)),
        time_limit(policy.time_limit, interruption),
        overtime(time_limit.cancellation()) {}

  // For those of the reporter's calls that come one at a time.
  void tell(auto call, const auto&... arguments) {
    const std::lock_guard lock(report_mutex_);
    (reporter.*call)(arguments...);
  }
  void conclude(int lane, const Verdict& verdict);
  int exit_status() const;

  // No more tests start. The first reason stands.
  void stop(const std::string& reason);
  // Empty while tests may start.
  std::string reason_to_stop() const;

  // A name under `parent` that no other test of the run has.
  std::filesystem::path new_results_folder(const std::filesystem::path& parent, std::string_view name);

  const RunPolicy policy;
  Reporter& reporter;
  const Cancellation interruption;
  const TimeLimit time_limit;
  const Overtime overtime;
  size_t next_turn = 0;  // Tests are dealt to the shards in turn.
  std::atomic<bool> has_found_tests = false;

 private:
  mutable std::mutex mutex_;
  std::string reason_to_stop_;
  std::map<std::filesystem::path, int> folder_uses_;
  std::mutex report_mutex_;
  std::atomic<int> exit_status_ = 0;
};

// For scripts that share their settings. May be used from several threads.
class RunEnvironment {
 public:
  RunEnvironment(RunState& state, const stdlib::Library& library, RunOptions options);

  RunState& run() const { return run_; }
  const RunOptions& options() const { return options_; }
  const Redactor& redactor() const { return redactor_; }

  // Not while attempts are under way. Does nothing the second time.
  Result<void> start_application();

  // The caller supplies the way to a page.
  Host host_for(int lane, const std::filesystem::path& results_folder);

  Result<void> write_line(int lane, std::string_view line, const Cancellation& cancellation);

  Diagnostic masked(Diagnostic problem) const;
  Diagnostic problem_from(const Error& error) const;

  std::atomic<bool> has_had_page = false;

 private:
  agent::Settings agent_settings();
  Result<std::shared_ptr<llm::Model>> model();

  RunState& run_;
  const stdlib::Library& library_;
  RunOptions options_;
  Redactor redactor_;
  agent::Agent agent_;
  Servers servers_;
  Sessions sessions_;
  FileUses files_;
  std::once_flag model_opened_;
  Result<std::shared_ptr<llm::Model>> model_;
  std::mutex output_mutex_;
};

}  // namespace hag::interpreter
