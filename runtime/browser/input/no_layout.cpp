#include "runtime/browser/input/no_layout.hpp"

#include <fmt/format.h>

#include "runtime/browser/context/loading.hpp"

namespace hag::browser {

Result<bool> make_gesture_in_page(StepRun& run, Search& search, const Gesture& gesture) {
  for (const char* option : {"position", "modifiers", "button"}) {
    if (!run.option(option).is_null())
      return usage_error(
          fmt::format("{} cannot click with the option `{}`", run.context.capabilities().name, option));
  }
  Params details = gesture.details;
  details.emplace_back("gesture", gesture.name);
  const int moves = HAG_TRY(run.context.state_of(top_of(HAG_TRY(run.context.tab())))).moves;
  const Found planned = HAG_TRY(search.run("planGesture", details));
  if (!planned.value.is_true()) return false;
  // Never repeated: the page may have moved on because of it.
  const Result<Value> made = call_script(run.context, planned.frame, "makeGesture", {}, run.deadline);
  if (!made && made.error().code != ErrorCode::gone) return tl::unexpected(made.error());
  HAG_TRY(finish_navigation(run.context, planned.frame, moves, run.load_deadline()));
  return true;
}

}  // namespace hag::browser
