#include "runtime/browser/observe.hpp"

#include "runtime/browser/context/loading.hpp"
#include "runtime/browser/context/script.hpp"
#include "runtime/browser/context/tabs.hpp"
#include "runtime/browser/locate/observers.hpp"
#include "runtime/browser/locate/search.hpp"
#include "runtime/core/text.hpp"

namespace hag::browser {
namespace {

// Whatever is wrong with the page, the next read will say.
template <class Expected>
Result<void> only_if_fatal(const Expected& result) {
  if (result || result.error().kind == ErrorKind::failure) return {};
  return tl::unexpected(result.error());
}

// What the page script says of the top frame, and of each other one that has been looked into.
Result<Value::List> frame_states(Context& context, const Deadline& deadline) {
  const Found top = HAG_TRY(call_top(context, "state", {}, deadline));
  Value::List states = {top.value};
  for (const auto& [id, world] : context.worlds) {
    const FrameRef frame{top.frame.tab, id};
    if (frame.is_top() || !context.state_of(frame)) continue;
    states.push_back(
        call_script(context, frame, "state", {}, deadline.at_most(Duration(0))).value_or(Value()));
  }
  return states;
}

}  // namespace

Result<void> wait_for_change(Page& page, const Deadline& deadline) {
  Context& context = page.context();
  ++context.disturbances;
  const Deadline look = deadline.at_most(Duration(100));
  const auto frame = std::exchange(context.last_read, std::nullopt);
  // What a script or a dialog will give cannot be watched for, so it is asked for more often.
  if (!frame) return look.at_most(Duration(20)).sleep();
  const Result<Value> watched =
      call_script(context, *frame, "changeSinceRead", {{"ms", look.remaining()}}, look);
  HAG_TRY(only_if_fatal(watched));
  return look.at_most(Duration(watched == Value(true) ? 1 : 10)).sleep();
}

Result<void> wait_until_settled(Page& page, const Deadline& deadline) {
  constexpr double quiet_ms = 200;
  Context& context = page.context();
  while (!deadline.is_over()) {
    const Result<Value::List> states = frame_states(context, deadline);
    if (!states) return only_if_fatal(states);
    const auto is_quiet = [](const Value& state) {
      return state["quietFor"].number_or(quiet_ms) >= quiet_ms;
    };
    if (std::ranges::all_of(*states, is_quiet) && !is_fetching(context, *HAG_TRY(context.tab()))) break;
    HAG_TRY(deadline.at_most(Duration(25)).sleep());
  }
  return {};
}

Result<std::string> page_version(Page& page, const Deadline& deadline) {
  const Value::List states = HAG_TRY(frame_states(page.context(), deadline));
  const TabPtr tab = HAG_TRY(page.context().tab());
  std::string version = std::to_string(page.context().driver().locked([&] { return tab->documents; }));
  for (const Value& state : states) version += state["version"].text_or_empty();
  // Form values are in it, and may be secret.
  return std::to_string(std::hash<std::string>()(version));
}

Result<Value> observe(Page& page, const std::optional<Locator>& target, std::string_view observer,
                      const Value& argument, const Deadline& deadline) {
  if (!target) return observe_top(page.context(), observer, argument, deadline);
  const Params request = {{"observer", observer}, {"argument", argument}};
  return HAG_TRY(Search(page.context(), *target, "the step", deadline).run("observe", request)).value;
}

Result<Value> observe_frame(Page& page, const Locator& frame, std::string_view observer,
                            const Value& argument, const Deadline& deadline) {
  return observe_inside(page.context(), frame, observer, argument, deadline);
}

Result<ElementDescriptor> describe_element(Page& page, const Locator& target,
                                           const std::vector<std::string>& variables,
                                           const Deadline& deadline) {
  HealRequest heal{.variables = variables};
  HAG_TRY(Search(page.context(), target, "the step", deadline, &heal).run("reference"));
  return *heal.descriptor;
}

Result<std::string> capture_viewport(Page& page, const Deadline& deadline) {
  Context& context = page.context();
  HAG_TRY(context.require(context.capabilities().has_layout, "screenshot", "layout"));
  const TabPtr tab = HAG_TRY(context.tab());
  HAG_TRY(context.state_of(top_of(tab)));
  return context.driver().screenshot(*tab, {.is_hasty = true}, deadline);
}

Result<std::vector<TabSummary>> list_tabs(Page& page, const Deadline& deadline) {
  const TabPtr current = page.context().tab().value_or(nullptr);
  const auto tabs = HAG_TRY(page.context().driver().tabs(page.context().state(), with_grace(deadline)));
  std::vector<TabSummary> summaries;
  summaries.reserve(tabs.size());
  for (const protocol::TitledTab& one : tabs) summaries.push_back({one.url, one.title, one.tab == current});
  return summaries;
}

}  // namespace hag::browser
