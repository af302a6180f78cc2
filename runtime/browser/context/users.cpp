#include "runtime/browser/context/users.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/browser/context/context.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/verb_traits.hpp"

namespace hag::browser {
namespace {

// Each cookie, stored item and database, by where it is kept.
std::map<std::string, Value> items_in_session(const Value& session) {
  std::map<std::string, Value> items;
  for (const Value& cookie : session["cookies"].list_or_empty()) {
    items[fmt::format("{} {} {}", cookie["domain"].text_or_empty(), cookie["path"].text_or_empty(),
                      cookie["name"].text_or_empty())] = cookie["value"];
  }
  for (const Value& stored : session["origins"].list_or_empty()) {
    for (const char* kind : {"localStorage", "sessionStorage", "indexedDB"}) {
      for (const Value& item : stored[kind].list_or_empty())
        items[fmt::format("{} {} {}", stored["origin"].text_or_empty(), kind, item["name"].text_or_empty())] =
            item;
    }
  }
  return items;
}

bool overwrites(const Value& session, const Value& earlier) {
  const std::map<std::string, Value> had = items_in_session(earlier);
  return std::ranges::any_of(items_in_session(session), [&](const auto& item) {
    const auto found = had.find(item.first);
    return found != had.end() && found->second != item.second;
  });
}

constexpr const char* advice_on_users = R"(for two users at once, give one a context: context "bob" { … })";

std::string session_named(Context& context, const std::string& name) {
  return "the session " + quote(context.options().secrets.mask(name));
}

}  // namespace

Result<void> make_way_for_session(Context& context, const std::string& name, const Value& session) {
  for (auto& [other, earlier] : context.sessions) {
    if (other == name || !overwrites(session, earlier)) continue;
    const std::string change =
        fmt::format("{} takes the place of {}", session_named(context, name), session_named(context, other));
    if (context.driver().locked([&] { return context.state().tabs.size(); }) > 1)
      return usage_error(change + ", whose tabs are still open", {advice_on_users});
    if (const Listener& listener = context.options().listener) listener(Note{change});
    earlier = nullptr;
  }
  const TabPtr tab = HAG_TRY(context.tab());
  const bool shows_page = context.state_of(top_of(tab)).value_or(protocol::Frame()).url != "about:blank";
  if (!shows_page) std::erase_if(context.sessions, [](const auto& one) { return one.second.is_null(); });
  context.sessions[name] = session;
  return {};
}

SignedIn replaced_among(const Context& context, SignedIn earlier) {
  std::erase_if(earlier, [&](const auto& one) {
    const auto now = context.sessions.find(one.first);
    return one.second.is_null() || (now != context.sessions.end() && !now->second.is_null());
  });
  return earlier;
}

Result<void> check_user(Context& context, const Step& step) {
  const auto is_replaced = [](const auto& one) { return one.second.is_null(); };
  const auto former = std::ranges::find_if(context.sessions, is_replaced);
  if (former == context.sessions.end() || has_trait(step.verb, Trait::passive)) return {};
  if (has_trait(step.verb, Trait::loads_page) && !has_trait(step.verb, Trait::changes_tab)) {
    std::erase_if(context.sessions, is_replaced);
    return {};
  }
  return usage_error(fmt::format("this tab shows a page of {}, but another has taken its place",
                                 session_named(context, former->first)),
                     {"to go on as the other user, `open` a page first", advice_on_users});
}

}  // namespace hag::browser
