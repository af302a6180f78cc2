#include "runtime/agent/agent.hpp"

namespace hag::agent {

struct Agent::State {
  Settings settings;
};

Agent::Agent(Settings settings) : state_(std::make_shared<State>(State{std::move(settings)})) {}

Result<Outcome> Agent::run(Page& /*page*/, const Task& /*task*/) const {
  HAG_TRY(state_->settings.open_model());
  return unavailable("a model cannot do AI steps yet");
}

}  // namespace hag::agent
