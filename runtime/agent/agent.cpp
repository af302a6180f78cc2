#include "runtime/agent/agent.hpp"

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

}  // namespace

Agent::Agent(Settings settings) : state_(std::make_shared<State>()) {
  state_->settings = std::move(settings);
}

Result<Outcome> Agent::run(Page& page, const Task& task) const {
  const std::shared_ptr<llm::Model> model = HAG_TRY(model_of(*state_));
  Conversation conversation(*state_, *model, page, task);
  const bool acts = task.verb == Task::Verb::ai || task.verb == Task::Verb::perform;
  if (acts) {
    conversation.policy.start_on(HAG_TRY(page.url()));
    HAG_TRY(conversation.set_guard());
  }
  Result<Value> answer = task.verb == Task::Verb::ai ? run_agent_loop(conversation) : ask_once(conversation);
  const Result<void> released = acts ? browser::set_guard(page, {}) : Result<void>();
  if (!answer) return tl::unexpected(with_secrets_masked(std::move(answer.error()), conversation.secrets()));
  HAG_TRY(released);
  Routine routine = conversation.scribe ? HAG_TRY(conversation.scribe->finish(*answer)) : Routine();
  return Outcome{std::move(*answer), std::move(conversation.actions), std::move(routine)};
}

}  // namespace hag::agent
