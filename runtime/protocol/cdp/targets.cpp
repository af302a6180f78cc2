#include "runtime/protocol/cdp/targets.hpp"

#include "embedded/page_hooks.hpp"
#include "runtime/core/confinement.hpp"
#include "runtime/protocol/cdp/observer.hpp"
#include "runtime/protocol/cdp/traffic.hpp"

namespace hag::cdp {
namespace {

Params auto_attach_to(std::initializer_list<std::string_view> types) {
  Value::List filter;
  for (const std::string_view type : types) filter.emplace_back(Params{{"type", type}});
  return {{"autoAttach", true}, {"waitForDebuggerOnStart", true}, {"flatten", true}, {"filter", filter}};
}

Connection::Call intercept(Connection& connection, const std::string& session, const Value::List& patterns) {
  if (patterns.empty()) return connection.send(session, "Fetch.disable");
  return connection.send(session, "Fetch.enable", {{"patterns", patterns}, {"handleAuthRequests", true}});
}

void tell_observers(const TabEvent& event, std::function<void(const TabEvent&)> Observer::*handler) {
  if (&event.tab == event.profile.hidden_tab.get()) return;
  for (const auto& observer : event.profile.observers) {
    if (*observer.*handler) (*observer.*handler)(event);
  }
}

}  // namespace

Targets::Targets(Connection& connection, ContextPlan plan)
    : connection_(connection), plan_(std::move(plan)) {}

std::shared_ptr<BrowserContext> Targets::open_profile() {
  if (!std::exchange(is_attaching_, true))
    connection_.send("", "Target.setAutoAttach", auto_attach_to({"page"}));
  auto profile = std::make_shared<BrowserContext>(plan_.first);
  const auto note_error = [profile](const Attempt<Value>& reply) {
    if (!reply) profile->error = Error{ErrorKind::unavailable, "cannot open a tab: " + reply.error().message};
  };
  const auto furnish = [this, profile, note_error] {
    profiles_.push_back(profile);
    open_tab(profile, {{"newWindow", true}, {"width", profile->width}, {"height", profile->height}},
             note_error);
    connection_.send(
        "", "Browser.setDownloadBehavior",
        profile->within({{"behavior", require_privilege(Privilege::files) ? "allowAndName" : "deny"},
                         {"downloadPath", plan_.download_folder},
                         {"eventsEnabled", true}}));
  };
  const auto on_made = [profile, note_error, furnish](const Attempt<Value>& reply) {
    note_error(reply);
    if (!reply) return;
    profile->id = (*reply)["browserContextId"].text_or_empty();
    furnish();
  };
  if (plan_.is_shared) {
    // By the reply, the tabs that were open already have been announced, and cannot pass for the new one.
    connection_.send("", "Target.getBrowserContexts", {}, [furnish](const Attempt<Value>&) { furnish(); });
  } else {
    connection_.send("", "Target.createBrowserContext", plan_.creation, on_made);
  }
  return profile;
}

Connection::Call Targets::open_tab(const std::shared_ptr<BrowserContext>& profile, Params params,
                                   Connection::OnReply on_reply) {
  if (plan_.is_shared) awaiting_tab_.push_back(profile);
  params.emplace_back("url", "about:blank");
  return connection_.send("", "Target.createTarget", profile->within(std::move(params)), std::move(on_reply));
}

void Targets::close_profile(const BrowserContext& profile) {
  if (plan_.is_shared) {
    for (const auto& tab : profile.tabs) connection_.send("", "Target.closeTarget", {{"targetId", tab->id}});
  } else {
    connection_.send("", "Target.disposeBrowserContext", profile.within());
  }
  std::erase_if(profiles_, [&](const auto& one) { return one.get() == &profile; });
}

// In the shared context, a tab belongs with its opener, or else to whoever asked for one.
std::shared_ptr<BrowserContext> Targets::profile_of(const Value& target) {
  const auto owns = [&](const std::shared_ptr<BrowserContext>& profile) {
    if (!plan_.is_shared) return target["browserContextId"] == profile->id;
    return std::ranges::any_of(profile->tabs, [&](const auto& tab) { return target["openerId"] == tab->id; });
  };
  if (const auto owner = std::ranges::find_if(profiles_, owns); owner != profiles_.end()) return *owner;
  if (!plan_.is_shared || profiles_.empty()) return nullptr;
  if (awaiting_tab_.empty()) return profiles_.back();
  std::shared_ptr<BrowserContext> first = std::move(awaiting_tab_.front());
  awaiting_tab_.pop_front();
  return first;
}

Connection::Call Targets::apply_viewport(const BrowserContext& profile, const Tab& tab) {
  const auto [screen_width, screen_height] = profile.screen.value_or(std::pair(0, 0));
  return connection_.send(tab.session, "Emulation.setDeviceMetricsOverride",
                          {{"width", profile.width},
                           {"height", profile.height},
                           {"screenWidth", std::max(screen_width, profile.width)},
                           {"screenHeight", std::max(screen_height, profile.height)},
                           {"deviceScaleFactor", profile.scale},
                           {"mobile", profile.is_mobile}});
}

std::vector<Connection::Call> Targets::apply_guard(const BrowserContext& profile) {
  std::vector<Connection::Call> calls;
  for (const auto& [session, owner] : sessions_) {
    if (owner.profile.get() != &profile) continue;
    calls.push_back(
        intercept(connection_, session, patterns_to_intercept(profile, owner.tab == profile.hidden_tab)));
  }
  return calls;
}

void Targets::observe(BrowserContext& profile, std::shared_ptr<Observer> observer) {
  if (observer->on_session) each_session(profile, observer->on_session);
  profile.observers.push_back(std::move(observer));
}

void Targets::each_session(const BrowserContext& profile, const std::function<void(const TabEvent&)>& visit) {
  for (const auto& [session, owner] : sessions_) {
    if (owner.profile.get() == &profile && owner.tab != profile.hidden_tab)
      visit({connection_, *owner.profile, *owner.tab, {session}});
  }
}

void Targets::on_event(const Message& message) {
  const std::string& method = message.method;
  const auto owner = sessions_.find(message.session);
  if (method == "Target.attachedToTarget") {
    on_attached(message);
  } else if (method == "Target.detachedFromTarget") {
    on_detached(message.params["sessionId"].text_or_empty());
  } else if (method.starts_with("Browser.download")) {
    on_download(message);
  } else if (owner == sessions_.end()) {
    return;
  } else if (method == "Inspector.targetCrashed") {
    Tab& tab = *owner->second.tab;
    if (message.session == tab.session) tab.is_crashed = true;
    connection_.set_crashed(message.session, true);
  } else if (method == "Inspector.targetReloadedAfterCrash") {
    connection_.set_crashed(message.session, false);
  } else {
    const TabEvent event{connection_, *owner->second.profile, *owner->second.tab, message};
    (method.starts_with("Page.") ? on_page_event : on_network_event)(event);
    tell_observers(event, &Observer::on_event);
  }
}

void Targets::on_attached(const Message& message) {
  const std::string& session = message.params["sessionId"].text_or_empty();
  const Value& target = message.params["targetInfo"];
  const std::string& id = target["targetId"].text_or_empty();
  const auto parent = sessions_.find(message.session);
  const auto profile = target["type"] == "page" && !target.find("subtype") ? profile_of(target) : nullptr;

  Owner owner;
  if (target["type"] == "iframe" && parent != sessions_.end()) {
    owner = parent->second;
  } else if (profile) {
    owner = {profile, std::make_shared<Tab>(Tab{.id = id, .session = session})};
    if (std::exchange(owner.profile->hides_new_tabs, false)) {
      owner.profile->hidden_tab = owner.tab;
    } else {
      owner.profile->tabs.push_back(owner.tab);
    }
  }

  if (owner.tab) {
    Frame& frame = owner.tab->frames[id];
    frame.session = session;
    frame.document = ++owner.tab->documents;
    if (const Value* above = target.find("parentFrameId")) frame.parent = above->text_or_empty();
    sessions_[session] = owner;
    set_up(session, owner);
  }
  // Nothing above is awaited first: a popup answers only once it runs.
  connection_.send(session, "Runtime.runIfWaitingForDebugger", {}, [tab = owner.tab](const Attempt<Value>&) {
    if (tab) tab->is_set_up = true;
  });
  if (!owner.tab) connection_.send(message.session, "Target.detachFromTarget", {{"sessionId", session}});
}

void Targets::set_up(const std::string& session, const Owner& owner) {
  connection_.send(session, "Page.enable");
  connection_.send(session, "Page.getFrameTree", {}, [this, session, owner](const Attempt<Value>& reply) {
    if (reply) adopt_frame_tree({connection_, *owner.profile, *owner.tab, {session}}, (*reply)["frameTree"]);
  });
  // This also repeats the events of the documents that are there already.
  connection_.send(session, "Page.setLifecycleEventsEnabled", {{"enabled", true}});
  connection_.send(session, "Page.addScriptToEvaluateOnNewDocument",
                   {{"source", embedded::page_hooks}, {"worldName", world_name}});
  connection_.send(session, "Network.enable", {{"maxPostDataSize", 0}});
  // Workers are paused whatever the filter, and only a session can let them run.
  connection_.send(session, "Target.setAutoAttach", auto_attach_to({"iframe", "worker", "worklet"}));
  const Value::List patterns = patterns_to_intercept(*owner.profile, owner.tab == owner.profile->hidden_tab);
  if (!patterns.empty()) intercept(connection_, session, patterns);
  if (session == owner.tab->session) {
    connection_.send(session, "Emulation.setFocusEmulationEnabled", {{"enabled", true}});
    apply_viewport(*owner.profile, *owner.tab);
  }
  tell_observers({connection_, *owner.profile, *owner.tab, {session}}, &Observer::on_session);
}

void Targets::on_detached(const std::string& session) {
  connection_.abandon(session, fault(Fault::Cause::gone, "the tab or frame closed during the step").value());
  const auto entry = sessions_.extract(session);
  if (!entry) return;
  const auto& [profile, tab] = entry.mapped();
  if (session == tab->session) {
    tab->is_closed = true;
    std::erase(profile->tabs, tab);
    std::vector<std::string> children;
    for (const auto& [other, owner] : sessions_) {
      if (owner.tab == tab) children.push_back(other);
    }
    for (const std::string& child : children) on_detached(child);
    return;
  }
  // A frame that was not removed has moved back into its parent's process.
  for (auto& [id, frame] : tab->frames) {
    const auto parent = tab->frames.find(frame.parent);
    if (frame.session != session || parent == tab->frames.end()) continue;
    frame.session = parent->second.session;
    frame.document = ++tab->documents;
  }
}

void Targets::on_download(const Message& message) {
  const std::string& id = message.params["guid"].text_or_empty();
  const std::string& frame = message.params["frameId"].text_or_empty();
  for (const auto& profile : profiles_) {
    const auto known = std::ranges::find(profile->downloads, id, &Download::id);
    if (known != profile->downloads.end()) {
      known->state = message.params["state"].text_or_empty();
    } else if (std::ranges::any_of(profile->tabs,
                                   [&](const auto& tab) { return tab->frames.contains(frame); })) {
      profile->downloads.push_back({id, message.params["suggestedFilename"].text_or_empty()});
    }
  }
}

}  // namespace hag::cdp
