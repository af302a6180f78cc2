#include "runtime/agent/agent.hpp"

#include <tuple>
#include <utility>

#include "runtime/agent/conversation.hpp"
#include "runtime/browser/context/guard.hpp"

namespace hag::agent {
namespace {

Result<std::shared_ptr<llm::Model>> model_of(Agent::State& run) {
  const std::lock_guard lock(run.mutex);
  if (!run.model) run.model = HAG_TRY(run.settings.open_model());
  return run.model;
}

Error with_secrets_masked(Error error, const Secrets& secrets) {
  error.message = secrets.mask(error.message);
  for (std::string& hint : error.hints) hint = secrets.mask(hint);
  return error;
}

// The page's guard calls into the conversation, so it has to come off however the task ends.
class TaskGuard {
 public:
  explicit TaskGuard(Conversation& conversation) : conversation_(conversation) {}
  TaskGuard(const TaskGuard&) = delete;
  TaskGuard& operator=(const TaskGuard&) = delete;
  ~TaskGuard() { std::ignore = disarm(); }

  Result<void> arm() {
    conversation_.policy.start_on(HAG_TRY(conversation_.page.url()));
    is_armed_ = true;
    return conversation_.set_guard();
  }

  Result<void> disarm() {
    return std::exchange(is_armed_, false) ? browser::set_guard(conversation_.page, {}) : Result<void>();
  }

 private:
  Conversation& conversation_;
  bool is_armed_ = false;
};

}  // namespace

Agent::Agent(Settings settings) : state_(std::make_shared<State>()) {
  if (!settings.spent) settings.spent = std::make_shared<Spending>();
  state_->settings = std::move(settings);
}

Result<Outcome> Agent::run(Page& page, const Task& task) const {
  const std::shared_ptr<llm::Model> model = HAG_TRY(model_of(*state_));
  Conversation conversation(*state_, *model, page, task);
  TaskGuard guard(conversation);
  if (task.acts()) HAG_TRY(guard.arm());
  if (task.author != nullptr) task.author->begin(conversation);
  Result<Value> answer = task.verb == Task::Verb::ai ? run_agent_loop(conversation) : ask_once(conversation);
  const Result<void> released = guard.disarm();
  if (!answer) return tl::unexpected(with_secrets_masked(std::move(answer.error()), conversation.secrets()));
  HAG_TRY(released);
  return Outcome{std::move(*answer)};
}

}  // namespace hag::agent
