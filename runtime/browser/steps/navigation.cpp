// Steps that go somewhere, or wait.
#include "runtime/browser/context/loading.hpp"
#include "runtime/browser/context/script.hpp"
#include "runtime/browser/locate/search.hpp"
#include "runtime/browser/steps/navigate.hpp"
#include "runtime/browser/steps/verbs.hpp"

namespace hag::browser {
namespace {

Result<void> open_address(StepRun& run) {
  const std::string url = HAG_TRY(address_of(run, run.text(0)));
  return navigate(run.context, HAG_TRY(run.context.tab()), url, run.deadline);
}

// The browser starts this navigation, and does not say what became of it.
Result<void> revisit(StepRun& run, const TabPtr& tab, std::optional<int> entry) {
  auto& driver = run.context.driver();
  revive(run.context, *tab);
  const protocol::Frame before = HAG_TRY(run.context.state_of(top_of(tab)));
  HAG_TRY(driver.revisit(*tab, entry, run.deadline));
  const auto has_ended = [&] {
    const protocol::Frame& top = tab->frames[tab->id];
    return top.moves != before.moves || top.cancellations != before.cancellations || tab->is_closed;
  };
  const auto has_begun = [&] {
    return has_ended() || tab->frames[tab->id].pending_loader != before.pending_loader;
  };
  // A step back may move only a frame, of which the top one hears nothing.
  if (driver.wait_until(has_begun, run.deadline.at_most(std::chrono::seconds(1)))) {
    std::ignore = driver.wait_until(has_ended, run.deadline);
  }
  return finish_navigation(run.context, top_of(tab), before.moves, run.deadline);
}

Result<void> reload(StepRun& run) {
  return revisit(run, HAG_TRY(run.context.tab()), std::nullopt);
}

template <int Direction>
Result<void> traverse(StepRun& run) {
  const TabPtr tab = HAG_TRY(run.context.tab());
  protocol::History history;
  HAG_TRY(keep_trying(run.deadline, [&]() -> Result<void> {
    history = HAG_TRY(run.context.driver().history(*tab, with_grace(run.deadline)));
    return {};
  }));
  const int index = history.current + Direction;
  if (index < 0 || index >= std::ssize(history.entries))
    return failure("there is no page to go " + run.step.verb + " to");
  return revisit(run, tab, history.entries[static_cast<size_t>(index)]);
}

Result<void> wait_for(StepRun& run) {
  // Waiting on the connection notices a browser that dies meanwhile.
  const auto waited = run.context.driver().wait_until([] { return false; },
                                                      run.context.deadline(run.operand(0).as_duration()));
  return waited.error().code == ErrorCode::timed_out ? Result<void>() : tl::unexpected(waited.error());
}

}  // namespace

std::vector<Verb> navigation_verbs() {
  using enum Trait;
  return {
      {"open", {{"url", Accepts::text, OperandRole::address}}, {}, open_address, loads_page | lockable},
      {"back", {}, {}, traverse<-1>, loads_page | lockable},
      {"forward", {}, {}, traverse<1>, loads_page | lockable},
      {"reload", {}, {}, reload, loads_page | reloads | lockable},
      {"wait", {{"duration", Accepts::duration}}, {}, wait_for, pauses | passive | lockable},
  };
}

}  // namespace hag::browser
