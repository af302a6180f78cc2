#include "runtime/protocol/cdp/browser_actions.hpp"

#include <algorithm>
#include <utility>

namespace hag::cdp {
namespace {

bool is_browsers_own(const std::string& url) {
  return url.empty() || url.starts_with("chrome") || url.starts_with("about:") ||
         url.starts_with("devtools:");
}

}  // namespace

BrowserActions::Visit* BrowserActions::find(const std::string& tab) {
  const auto found = std::ranges::find_if(visits_, [&](const Visit& visit) { return visit.tab->id == tab; });
  return found != visits_.end() ? &*found : nullptr;
}

int BrowserActions::number_of(const std::string& tab) {
  const Visit* visit = find(tab);
  return visit != nullptr ? static_cast<int>(visit - visits_.data()) + 1 : 0;
}

void BrowserActions::on_tab(const TabEvent& event) {
  const auto owned = std::ranges::find(event.context.tabs, &event.tab, &std::shared_ptr<Tab>::get);
  if (owned == event.context.tabs.end()) return;
  const bool is_first = visits_.empty();
  visits_.push_back({.tab = *owned, .has_committed = is_first});
  if (is_first) return;
  const std::string id = event.tab.id;
  event.connection.send("", "Target.getTargetInfo", {{"targetId", id}},
                        [this, id](const Result<Value>& reply) {
                          Visit* visit = find(id);
                          if (!reply || visit == nullptr) return;
                          const Value& target = (*reply)["targetInfo"];
                          visit->is_from_page = !target["openerId"].text_or_empty().empty();
                          if (!target["url"].text_or_empty().starts_with("chrome://") ||
                              std::exchange(visit->has_committed, true))
                            return;
                          listener_.on_action(id, BrowserAction::new_tab, "");
                        });
}

void BrowserActions::blame_page(const std::string& tab, BrowserAction action) {
  if (Visit* visit = find(tab))
    (action == BrowserAction::close_tab ? visit->closes_itself : visit->goes_back_itself) = true;
}

void BrowserActions::notice_closed_tabs() {
  for (size_t at = visits_.size(); at-- > 0;) {
    const Visit& visit = visits_[at];
    if (!visit.tab->is_closed) continue;
    // One that was only there to start a download has never had a document.
    if (!visit.closes_itself && visit.has_committed)
      listener_.on_action(visit.tab->id, BrowserAction::close_tab, "");
    visits_.erase(visits_.begin() + static_cast<std::ptrdiff_t>(at));
  }
}

void BrowserActions::on_event(const TabEvent& event) {
  const std::string& method = event.message.method;
  const Value& params = event.message.params;
  const bool is_request = method == "Page.frameRequestedNavigation";
  if (method == "Page.windowOpen" || (is_request && params["disposition"] != "currentTab")) {
    expects_tab_ = params["disposition"] != "download";
    return;
  }
  Visit* visit = find(event.tab.id);
  const Value& frame = method == "Page.frameNavigated" ? params["frame"]["id"] : params["frameId"];
  if (visit == nullptr || frame != event.tab.id) return;
  if (is_request) visit->requested.insert(params["url"].text_or_empty());
  if (method == "Page.frameStartedNavigating") visit->started = params;
  if (method == "Page.frameNavigated" || method == "Page.navigatedWithinDocument")
    on_commit(event, *visit, event.tab.frames[event.tab.id].url);
}

void BrowserActions::on_commit(const TabEvent& event, Visit& visit, const std::string& url) {
  const std::string& type = visit.started["navigationType"].text_or_empty();
  // A page may rewrite its address while it is being left.
  const bool keeps_document = type == "sameDocument" || type == "historySameDocument";
  if (event.message.method == "Page.navigatedWithinDocument" && !keeps_document) {
    follow_history(event, false);
    return;
  }
  const Value started = std::exchange(visit.started, Value());
  const std::string& kind = started["navigationType"].text_or_empty();
  const std::string asked = started.is_null() ? url : started["url"].text_or_empty();
  const bool is_by_page = std::exchange(visit.requested, {}).contains(asked);
  const bool is_traversal = kind.starts_with("history");
  follow_history(event, is_traversal && !std::exchange(visit.goes_back_itself, false));

  const std::string& tab = event.tab.id;
  if (!std::exchange(visit.has_committed, true)) {
    if (std::exchange(expects_tab_, false) || visit.is_from_page) return;
    listener_.on_action(tab, BrowserAction::new_tab, is_browsers_own(asked) ? "" : asked);
  } else if (is_by_page || is_traversal || started.is_null() || is_browsers_own(asked)) {
    return;
  } else if (kind.starts_with("reload")) {
    listener_.on_action(tab, BrowserAction::reload, "");
  } else {
    listener_.on_action(tab, BrowserAction::open, asked);
  }
}

void BrowserActions::follow_history(const TabEvent& event, bool is_by_person) {
  const auto compare = [this, is_by_person, tab = event.tab.id](const Result<Value>& reply) {
    Visit* visit = find(tab);
    if (!reply || visit == nullptr) return;
    const int position = static_cast<int>((*reply)["currentIndex"].number_or(0));
    const int distance = position - std::exchange(visit->position, position);
    for (int step = 0; is_by_person && step < std::abs(distance); ++step)
      listener_.on_action(tab, distance < 0 ? BrowserAction::back : BrowserAction::forward, "");
  };
  event.connection.send(event.tab.session, "Page.getNavigationHistory", {}, compare);
}

}  // namespace hag::cdp
