// Steps that scroll, or change the viewport.
#include <fmt/format.h>

#include "runtime/browser/context/loading.hpp"
#include "runtime/browser/context/script.hpp"
#include "runtime/browser/context/step_run.hpp"
#include "runtime/browser/locate/search.hpp"
#include "runtime/browser/steps/verbs.hpp"

namespace hag::browser {
namespace {

Result<void> scroll_to(StepRun& run) {
  HAG_TRY(Search(run, 0).run("reveal", {{"block", "center"}}));
  return {};
}

Result<void> scroll_panel(StepRun& run, const Params& amount) {
  if (run.operand(0).is_null()) {
    Params request = amount;
    request.emplace_back("isInput", true);
    note_input(run.context, *HAG_TRY(run.context.tab()));
    HAG_TRY(call_top(run.context, "scrollPanel", request, run.deadline));
    return {};
  }
  Search search(run, 0);
  return search.retry([&]() -> Result<void> {
    Result<Value> done = search.call(HAG_TRY(search.local()), "scrollPanel", amount);
    if (done == Value("frame")) done = search.call(HAG_TRY(search.frames()).front(), "scrollPanel", amount);
    HAG_TRY(done);
    return {};
  });
}

template <int Screens>
Result<void> scroll_screens(StepRun& run) {
  return scroll_panel(run, {{"screens", Screens}, {"pixels", run.option("pixels")}});
}

template <int Percent>
Result<void> scroll_end(StepRun& run) {
  return scroll_panel(run, {{"percent", run.option("percent").number_or(Percent)}});
}

Result<void> viewport(StepRun& run) {
  constexpr double largest = 10000;
  const double width = run.operand(0).as_number();
  const double height = run.operand(1).as_number();
  if (std::min(width, height) < 1 || std::max(width, height) > largest) {
    return usage_error(fmt::format("a viewport's sides are from 1 to {} pixels", largest));
  }
  HAG_TRY(run.context.change(Setting::screen, [&](protocol::BrowserContext& state) {
    state.emulation.screen.viewport = {static_cast<int>(width), static_cast<int>(height)};
  }));
  HAG_TRY(call_top(run.context, "nextFrame", {}, run.deadline));
  return {};
}

}  // namespace

std::vector<Verb> scroll_verbs() {
  using enum Trait;
  const Operand panel{"target", Accepts::locator, OperandRole::target, "in", true};
  const Trait traits = scrolls | needs_layout | lockable;
  return {
      {"scroll to", {target_operand}, {}, scroll_to, traits | points},
      {"scroll down", {panel}, {{"pixels", Accepts::number}}, scroll_screens<1>, traits},
      {"scroll up", {panel}, {{"pixels", Accepts::number}}, scroll_screens<-1>, traits},
      {"scroll top", {panel}, {{"percent", Accepts::number}}, scroll_end<0>, traits},
      {"scroll bottom", {panel}, {}, scroll_end<100>, traits},
      {"viewport",
       {{"width", Accepts::number}, {"height", Accepts::number, OperandRole::other, ","}},
       {},
       viewport,
       replaces | needs_layout},
  };
}

}  // namespace hag::browser
