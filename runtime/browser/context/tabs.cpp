#include "runtime/browser/context/tabs.hpp"

#include "runtime/browser/context/script.hpp"

namespace hag::browser {

Attempt<std::vector<TitledTab>> titled_tabs(Context& context, const Deadline& deadline) {
  const Value listed = HAG_TRY(context.connection().call("", "Target.getTargets", {}, with_grace(deadline)));
  const Value::List& targets = listed["targetInfos"].list_or_empty();
  std::vector<TitledTab> tabs;
  for (const TabPtr& tab : context.connection().locked([&] { return context.profile().tabs; })) {
    const auto target =
        std::ranges::find_if(targets, [&](const Value& one) { return one["targetId"] == tab->id; });
    const Value info = target != targets.end() ? *target : Value();
    tabs.push_back({tab, info["url"].text_or_empty(), info["title"].text_or_empty()});
  }
  return tabs;
}

Result<TabPtr> open_tab(Context& context, bool is_hidden, const Deadline& deadline) {
  auto& connection = context.connection();
  cdp::BrowserContext& profile = context.profile();
  const auto opening = connection.locked([&] {
    profile.hides_new_tabs = is_hidden;
    return context.instance().targets().open_tab(context.shared_profile());
  });
  const Value made = HAG_TRY(connection.await(opening, deadline));
  TabPtr tab;
  const auto is_attached = [&] {
    const auto found = std::ranges::find(profile.tabs, made["targetId"].text_or_empty(), &cdp::Tab::id);
    tab = found != profile.tabs.end() ? *found : profile.hidden_tab;
    return tab && tab->is_set_up && made["targetId"] == tab->id;
  };
  HAG_TRY(connection.wait_until(is_attached, deadline));
  return tab;
}

Result<void> close_tab(Context& context, const TabPtr& tab, const Deadline& deadline) {
  context.connection().send("", "Target.closeTarget", {{"targetId", tab->id}});
  HAG_TRY(context.connection().wait_until([&] { return tab->is_closed; }, deadline));
  return {};
}

Result<void> in_hidden_tab(Context& context, const Deadline& deadline,
                           const std::function<Result<void>(const TabPtr&)>& job) {
  const TabPtr tab = HAG_TRY(open_tab(context, true, deadline));
  Result<void> done = job(tab);
  HAG_TRY(close_tab(context, tab, with_grace(deadline)));
  return done;
}

}  // namespace hag::browser
