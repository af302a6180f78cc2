#include "runtime/browser/steps/storage_state.hpp"

#include <fmt/format.h>

#include "embedded/page_preload.hpp"
#include "runtime/browser/context/effects.hpp"
#include "runtime/browser/context/script.hpp"
#include "runtime/browser/context/tabs.hpp"
#include "runtime/browser/setup/cookies.hpp"
#include "runtime/browser/steps/navigate.hpp"
#include "runtime/core/json.hpp"

namespace hag::browser {
namespace {

// Storage can be reached only from a document of its origin, so a hidden tab visits each, off the network.
// `origins` are objects with an `origin`.
Result<void> in_each_origin(Context& context, Value::List& origins, const Deadline& deadline,
                            const std::function<Result<void>(const FrameRef& frame, Value& stored)>& visit) {
  if (origins.empty()) return {};
  return in_hidden_tab(context, deadline, [&](const TabPtr& tab) -> Result<void> {
    for (Value& stored : origins) {
      HAG_TRY(navigate(context, tab, stored["origin"].as_text() + "/", deadline));
      HAG_TRY(visit(top_of(tab), stored));
    }
    return {};
  });
}

// Adds the stores with a record that cannot leave the browser to `unsaved`.
Result<void> read_origin(Context& context, const FrameRef& frame, Value& stored, Value::List& unsaved,
                         const Deadline& deadline) {
  stored = HAG_TRY(call_script(context, frame, "readStorage", {}, deadline));
  const Value found = HAG_TRY(call_script(context, frame, "readDatabases", {}, deadline));
  if (!found["databases"].list_or_empty().empty())
    stored.edit_object().emplace_back("indexedDB", found["databases"]);
  for (const Value& store : found["unsaved"].list_or_empty()) {
    unsaved.emplace_back(
        fmt::format("{} in the IndexedDB of {}", store.text_or_empty(), stored["origin"].text_or_empty()));
  }
  return {};
}

Result<void> write_origin(Context& context, const FrameRef& frame, const Value& stored,
                          const Deadline& deadline) {
  HAG_TRY(call_script(context, frame, "writeStorage", {{"localStorage", stored["localStorage"]}}, deadline));
  if (stored["indexedDB"].list_or_empty().empty()) return {};
  HAG_TRY(call_script(context, frame, "writeDatabases", {{"indexedDB", stored["indexedDB"]}}, deadline));
  return {};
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
  HAG_TRY(await_effects(context, {.purpose = Purpose::leave}, deadline.at_most(context.options().timeout)));
  Value::List origins;
  for (const std::string& origin : context.driver().locked([&] { return context.state().origins; }))
    origins.emplace_back(Params{{"origin", origin}});
  std::map<std::string, Value> of_tabs = session_storage(context, deadline);
  Value::List stored;
  Value::List unsaved;
  if (context.capabilities().has_tabs) {
    stored = std::move(origins);
    HAG_TRY(in_each_origin(context, stored, deadline, [&](const FrameRef& frame, Value& one) {
      return read_origin(context, frame, one, unsaved, deadline);
    }));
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
    return one["localStorage"].list_or_empty().empty() && one["sessionStorage"].is_null() &&
           one["indexedDB"].is_null();
  });
  const Value::List cookies = HAG_TRY(read_cookies(context, deadline));
  // A file that an older hag can load whole keeps the version that it knows.
  const bool has_databases =
      std::ranges::any_of(stored, [](const Value& one) { return !one["indexedDB"].is_null(); });
  Params session = {
      {"version", has_databases ? session_version : 1}, {"cookies", cookies}, {"origins", stored}};
  if (!unsaved.empty()) session.emplace_back("unsaved", std::move(unsaved));
  return session;
}

std::optional<std::string> loss_in(const Value& session) {
  const Value::List& unsaved = session["unsaved"].list_or_empty();
  if (unsaved.empty()) return std::nullopt;
  return fmt::format("the browser does not give out a record of {}, such as a key that is not extractable",
                     unsaved.front().text_or_empty());
}

Result<void> restore_session(Context& context, const Value& session, const Deadline& deadline) {
  HAG_TRY(context.driver().set_cookies(context.state(), session["cookies"].list_or_empty(), deadline));
  const bool has_tabs = context.capabilities().has_tabs;
  Value::List lasting;
  for (const Value& stored : session["origins"].list_or_empty()) {
    const auto has = [&](const char* kind) { return !stored[kind].list_or_empty().empty(); };
    HAG_TRY(context.require(has_tabs || !has("indexedDB"), "load session", "a second tab, for IndexedDB"));
    if (has_tabs && (has("localStorage") || has("indexedDB"))) lasting.push_back(stored);
    Params for_tab = {{"origin", stored["origin"]}};
    if (!has_tabs && has("localStorage")) for_tab.emplace_back("localStorage", stored["localStorage"]);
    if (has("sessionStorage")) for_tab.emplace_back("sessionStorage", stored["sessionStorage"]);
    if (for_tab.size() > 1) HAG_TRY(preload_storage(context, for_tab, deadline));
  }
  return in_each_origin(context, lasting, deadline, [&](const FrameRef& frame, Value& one) {
    return write_origin(context, frame, one, deadline);
  });
}

}  // namespace hag::browser
