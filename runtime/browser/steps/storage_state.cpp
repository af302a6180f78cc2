#include "runtime/browser/steps/storage_state.hpp"

#include <fmt/format.h>

#include "embedded/page_preload.hpp"
#include "runtime/browser/context/script.hpp"
#include "runtime/browser/context/tabs.hpp"
#include "runtime/browser/setup/cookies.hpp"
#include "runtime/browser/steps/navigate.hpp"
#include "runtime/core/json.hpp"

namespace hag::browser {
namespace {

// Storage can be reached only from a document of its origin, so a hidden tab visits each, off the network.
// `origins` are objects with an `origin`; the operation gets each as its arguments.
Result<Value::List> in_each_origin(Context& context, const Value::List& origins, std::string_view operation,
                                   const Deadline& deadline) {
  Value::List results;
  if (origins.empty()) return results;
  HAG_TRY(in_hidden_tab(context, deadline, [&](const TabPtr& tab) -> Result<void> {
    for (const Value& origin : origins) {
      HAG_TRY(navigate(context, tab, origin["origin"].as_text() + "/", deadline));
      results.push_back(HAG_TRY(call_script(context, top_of(tab), operation, origin.as_object(), deadline)));
    }
    return {};
  }));
  return results;
}

// By origin. Where tabs differ, the current one counts.
std::map<std::string, Value> session_storage(Context& context, const Deadline& deadline) {
  std::vector<TabPtr> tabs = context.driver().locked([&] { return context.state().tabs; });
  if (const auto current = context.tab()) tabs.insert(tabs.begin(), *current);
  std::map<std::string, Value> stored;
  for (const TabPtr& tab : tabs) {
    const std::string origin = context.state_of(top_of(tab)).value_or(protocol::Frame()).origin;
    if (!origin.starts_with("http") || stored.contains(origin)) continue;
    const Result<Value> items = call_script(context, top_of(tab), "readSessionStorage", {}, deadline);
    if (items) stored[origin] = *items;
  }
  return stored;
}

// Session storage belongs to a tab, so it waits there for the first page of its origin.
Result<void> preload_storage(Context& context, const Value& stored, const Deadline& deadline) {
  const TabPtr tab = HAG_TRY(context.tab());
  const std::string& origin = stored["origin"].as_text();
  const Params& items = stored.as_object();
  if (HAG_TRY(context.state_of(top_of(tab))).origin == origin) {
    HAG_TRY(call_script(context, top_of(tab), "writeStorage", items, deadline));
    return {};
  }
  const std::string source = fmt::format("{}hagPreload({})", embedded::page_preload, dump_value(items));
  return context.driver().preload(context.state(), *tab, origin, source, deadline);
}

}  // namespace

Result<Value> capture_session(Context& context, const Deadline& deadline) {
  Value::List origins;
  for (const std::string& origin : context.driver().locked([&] { return context.state().origins; }))
    origins.emplace_back(Params{{"origin", origin}});
  std::map<std::string, Value> of_tabs = session_storage(context, deadline);
  Value::List stored;
  if (context.capabilities().has_tabs) {
    stored = HAG_TRY(in_each_origin(context, origins, "readStorage", deadline));
  } else if (!of_tabs.empty()) {
    // With no second tab, only the current page's origin can be reached.
    const TabPtr tab = HAG_TRY(context.tab());
    stored.push_back(HAG_TRY(call_script(context, top_of(tab), "readStorage", {}, deadline)));
  }
  for (Value& one : stored) {
    const Value& items = of_tabs[one["origin"].text_or_empty()];
    if (!items.list_or_empty().empty()) one.edit_object().emplace_back("sessionStorage", items);
  }
  std::erase_if(stored, [](const Value& one) {
    return one["localStorage"].list_or_empty().empty() && one["sessionStorage"].is_null();
  });
  const Value::List cookies = HAG_TRY(read_cookies(context, deadline));
  return Params{{"version", session_version}, {"cookies", cookies}, {"origins", stored}};
}

Result<void> restore_session(Context& context, const Value& session, const Deadline& deadline) {
  HAG_TRY(write_cookies(context, session["cookies"].list_or_empty(), deadline));
  Value::List local;
  for (const Value& stored : session["origins"].list_or_empty()) {
    Params for_tab = {{"origin", stored["origin"]}};
    for (const std::string kind : {"localStorage", "sessionStorage"}) {
      if (stored[kind].list_or_empty().empty()) continue;
      if (kind == "localStorage" && context.capabilities().has_tabs) {
        local.emplace_back(Params{for_tab.front(), {kind, stored[kind]}});
      } else {
        for_tab.emplace_back(kind, stored[kind]);
      }
    }
    if (for_tab.size() > 1) HAG_TRY(preload_storage(context, for_tab, deadline));
  }
  HAG_TRY(in_each_origin(context, local, "writeStorage", deadline));
  return {};
}

}  // namespace hag::browser
