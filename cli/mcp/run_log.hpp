// What an agent is told of a run: each failure with its evidence, each new body, and the AI steps that lack
// one.
#pragma once

#include <mutex>

#include "cli/mcp/agent_model.hpp"
#include "cli/mcp/project.hpp"
#include "cli/scripts/scripts.hpp"

namespace hag::cli::mcp_server {

class RunLog final : public interpreter::Reporter {
 public:
  RunLog(Project& project, AgentModel& model) : project_(project), model_(model) {}

  // Any thread may call these two.
  void add(const std::string& lines);
  std::string take();

  std::string totals() const;

  void on_attempt_started(int lane, const interpreter::TestCase& test,
                          const interpreter::Attempt& attempt) override;
  void on_event(int lane, const Event& event) override;
  void on_output(int lane, std::string_view line) override;
  void on_verdict(int lane, const interpreter::Verdict& verdict) override;

 private:
  void add_detail(const std::string& lines);

  Project& project_;
  AgentModel& model_;
  std::mutex mutex_;
  std::string untold_;
  size_t detail_bytes_ = 0;
  size_t failures_ = 0;
  bool needs_agent_ = false;  // It had a hand in the present step, and has left no body.
  std::map<std::string_view, size_t> counts_;
};

// A line for each AI step that has no body, or one that failed when it last ran.
std::string steps_in_need(const std::vector<Batch>& batches, const Project& project);

}  // namespace hag::cli::mcp_server
