#include "runtime/browser/input/no_layout.hpp"

#include <fmt/format.h>

#include "embedded/page_no_layout.hpp"
#include "runtime/browser/context/loading.hpp"
#include "runtime/browser/setup/setup.hpp"

namespace hag::browser {

bool has_layout(Context& context) {
  return context.instance().options().engine != Engine::lightpanda;
}

Result<void> check_supported(Context& context, std::string_view verb) {
  if (has_layout(context)) return {};
  const std::string_view word = verb.substr(0, verb.find(' '));
  constexpr std::array placed = {"hover", "drag", "mouse", "scroll", "screenshot", "pdf", "viewport"};
  const char* lack = nullptr;
  if (verb == "click at" || std::ranges::find(placed, word) != placed.end()) lack = "layout";
  if (verb == "new tab" || verb == "close tab") lack = "more than one tab";
  if (verb == "download") lack = "downloads";
  if (lack == nullptr) return {};
  return usage_error(fmt::format("`{}` needs {}, which Lightpanda does not have", verb, lack),
                     {"run this script with --engine chromium"});
}

Result<void> set_up_without_layout(Context& context) {
  return tell_every_session(context, "Page.addScriptToEvaluateOnNewDocument",
                            {{"source", embedded::page_no_layout}, {"worldName", cdp::world_name}});
}

Result<bool> make_gesture_in_page(StepRun& run, Search& search, const Gesture& gesture) {
  for (const char* option : {"position", "modifiers", "button"}) {
    if (!run.option(option).is_null())
      return usage_error(fmt::format("Lightpanda cannot click with the option `{}`", option));
  }
  Params details = gesture.details;
  details.emplace_back("gesture", gesture.name);
  const int moves = HAG_TRY(run.context.state_of(top_of(HAG_TRY(run.context.tab())))).moves;
  const Found planned = HAG_TRY(search.run("planGesture", details));
  if (!planned.value.is_true()) return false;
  // Never repeated: the page may have moved on because of it.
  const Attempt<Value> made = call_script(run.context, planned.frame, "makeGesture", {}, run.deadline);
  if (!made && made.error().cause != Cause::gone) return tl::unexpected<Error>(made.error());
  HAG_TRY(finish_navigation(run.context, planned.frame, moves, run.load_deadline()));
  return true;
}

}  // namespace hag::browser
