// The agent as a run's model. A request becomes a tool's reply, and the agent's next call is the model's
// answer, so a body meets the very code that checks a model's.
#pragma once

#include <hag/model.hpp>
#include <mutex>
#include <set>

#include "cli/mcp/reply.hpp"

namespace hag::cli::mcp_server {

// The run calls complete(), and the server the rest.
class AgentModel final : public llm::Model {
 public:
  // It pauses `run` while the agent thinks, so that no time limit runs out.
  explicit AgentModel(Cancellation run) : run_(std::move(run)) {}

  std::string name() const override { return "mcp/agent"; }
  Result<llm::Reply> complete(const llm::Request& request, const Deadline& deadline) override;

  // The next request is about another step.
  void begin_step();

  bool is_waiting() const;
  // These two are for while it waits. The first leaves out what has been shown, unless `in_full`.
  Reply question(bool in_full);
  // `tool` is empty for a request that wants JSON. After a failure, it goes on waiting.
  Result<void> answer(const std::string& tool, const Value& input);

 private:
  Cancellation run_;
  std::mutex turn_;  // The workers of a parallel loop ask one after another.
  mutable std::mutex mutex_;
  std::optional<llm::Request> request_;
  bool is_shown_ = false;
  llm::Reply reply_;
  std::set<std::string> shown_instructions_;
  std::set<std::string> shown_parts_;  // Of the last request.
};

}  // namespace hag::cli::mcp_server
