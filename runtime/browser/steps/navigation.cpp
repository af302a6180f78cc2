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

// For commands that start a navigation and do not say what became of it.
Result<void> command_navigation(StepRun& run, const TabPtr& tab, std::string_view method, Params params) {
  auto& connection = run.context.connection();
  revive(run.context, *tab);
  const cdp::Frame before = HAG_TRY(run.context.state_of(top_of(tab)));
  HAG_TRY(connection.call(tab->session, method, std::move(params), run.deadline));
  const auto has_ended = [&] {
    const cdp::Frame& top = tab->frames[tab->id];
    return top.moves != before.moves || top.cancellations != before.cancellations || tab->is_closed;
  };
  const auto has_begun = [&] {
    return has_ended() || tab->frames[tab->id].pending_loader != before.pending_loader;
  };
  // A step back may move only a frame, of which the top one hears nothing.
  if (connection.wait_until(has_begun, run.deadline.at_most(std::chrono::seconds(1)))) {
    std::ignore = connection.wait_until(has_ended, run.deadline);
  }
  return finish_navigation(run.context, top_of(tab), before.moves, run.deadline);
}

Result<void> reload(StepRun& run) {
  return command_navigation(run, HAG_TRY(run.context.tab()), "Page.reload", {});
}

template <int Direction>
Result<void> traverse(StepRun& run) {
  const TabPtr tab = HAG_TRY(run.context.tab());
  Value history;
  HAG_TRY(keep_trying(run.deadline, [&]() -> Attempt<void> {
    history = HAG_TRY(run.context.connection().call(tab->session, "Page.getNavigationHistory", {},
                                                    with_grace(run.deadline)));
    return {};
  }));
  const Value::List& entries = history["entries"].list_or_empty();
  const auto index = static_cast<size_t>(static_cast<long>(history["currentIndex"].number_or(0)) + Direction);
  if (index >= entries.size()) return failure("there is no page to go " + run.step.verb + " to");
  return command_navigation(run, tab, "Page.navigateToHistoryEntry", {{"entryId", entries[index]["id"]}});
}

Result<void> wait_for(StepRun& run) {
  // Waiting on the connection notices a browser that dies meanwhile.
  const auto waited = run.context.connection().wait_until([] { return false; },
                                                          run.context.deadline(run.operand(0).as_duration()));
  return waited.error().cause == Cause::late ? Result<void>() : tl::unexpected<Error>(waited.error());
}

}  // namespace

std::vector<Verb> navigation_verbs() {
  using enum Trait;
  return {
      {"open", {{"url", Accepts::text, OperandRole::address}}, {}, open_address, loads_page | lockable},
      {"back", {}, {}, traverse<-1>, loads_page | lockable},
      {"forward", {}, {}, traverse<1>, loads_page | lockable},
      {"reload", {}, {}, reload, loads_page | lockable},
      {"wait", {{"duration", Accepts::duration}}, {}, wait_for, pauses | passive | lockable},
  };
}

}  // namespace hag::browser
