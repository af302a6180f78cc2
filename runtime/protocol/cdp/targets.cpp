#include "runtime/protocol/cdp/targets.hpp"

#include "embedded/page_hooks.hpp"
#include "embedded/page_no_layout.hpp"
#include "embedded/page_tracker.hpp"
#include "runtime/core/confinement.hpp"
#include "runtime/protocol/cdp/interception.hpp"
#include "runtime/protocol/cdp/observer.hpp"
#include "runtime/protocol/cdp/settings.hpp"

namespace hag::cdp {
namespace {

Params auto_attach_to(std::initializer_list<std::string_view> types) {
  Value::List filter;
  for (const std::string_view type : types) filter.emplace_back(Params{{"type", type}});
  return {{"autoAttach", true}, {"waitForDebuggerOnStart", true}, {"flatten", true}, {"filter", filter}};
}

Call intercept(Connection& connection, const std::string& session, const Value::List& patterns) {
  if (patterns.empty()) return connection.send(session, "Fetch.disable");
  return connection.send(session, "Fetch.enable", {{"patterns", patterns}, {"handleAuthRequests", true}});
}

// Tabs that share a process share its locale and time zone, which the first of them has set.
void excuse_repeat(Result<Value>& reply) {
  if (!reply && reply.error().message.find("already in effect") != std::string::npos) reply = Value();
}

bool holds_for_workers(Setting setting) {
  using enum Setting;
  return setting == network || setting == no_caches || setting == lasting_bodies || setting == identity;
}

// Whether a new session gets it from the context's list. It always gets its screen and any prelude.
bool is_standing(Setting setting) {
  return setting != Setting::screen && setting != Setting::prelude && setting != Setting::empty_clipboard;
}

Params creation_params(const DriverOptions& options) {
  Params params = {{"disposeOnDetach", true}};
  if (options.proxy_server.empty()) return params;
  params.insert(params.end(),
                {{"proxyServer", options.proxy_server}, {"proxyBypassList", options.proxy_bypass}});
  return params;
}

}  // namespace

Targets::Targets(Connection& connection, DriverOptions options)
    : connection_(connection), options_(std::move(options)) {}

ContextPtr Targets::open_context() {
  if (!std::exchange(is_attaching_, true))
    connection_.send("", "Target.setAutoAttach", auto_attach_to({"page", "shared_worker", "service_worker"}));
  auto context = std::make_shared<BrowserContext>();
  context->emulation.screen.viewport = options_.viewport;
  const auto note_error = [context](const Result<Value>& reply) {
    if (!reply) context->error = Error{ErrorKind::unavailable, "cannot open a tab: " + reply.error().message};
  };
  const auto furnish = [this, context, note_error] {
    contexts_.push_back(context);
    open_tab(context,
             {{"newWindow", true}, {"width", options_.viewport.width}, {"height", options_.viewport.height}},
             note_error);
    connection_.send(
        "", "Browser.setDownloadBehavior",
        within(*context, {{"behavior", require_privilege(Privilege::files) ? "allowAndName" : "deny"},
                          {"downloadPath", options_.download_folder},
                          {"eventsEnabled", true}}));
    // A browser with a window gives this to any page that has the focus.
    if (!options_.shares_context) send_permission(connection_, *context, {"clipboard-write", true});
  };
  const auto on_made = [context, note_error, furnish](const Result<Value>& reply) {
    note_error(reply);
    if (!reply) return;
    context->id = (*reply)["browserContextId"].text_or_empty();
    furnish();
  };
  if (options_.shares_context) {
    // By the reply, the tabs that were open already have been announced, and cannot pass for the new one.
    connection_.send("", "Target.getBrowserContexts", {}, [furnish](const Result<Value>&) { furnish(); });
  } else {
    connection_.send("", "Target.createBrowserContext", creation_params(options_), on_made);
  }
  return context;
}

Call Targets::open_tab(const ContextPtr& context, Params params, Connection::OnReply on_reply) {
  if (options_.shares_context) awaiting_tab_.push_back(context);
  params.emplace_back("url", "about:blank");
  return connection_.send("", "Target.createTarget", within(*context, std::move(params)),
                          std::move(on_reply));
}

void Targets::close_context(const BrowserContext& context) {
  if (options_.shares_context) {
    for (const auto& tab : context.tabs) connection_.send("", "Target.closeTarget", {{"targetId", tab->id}});
    if (!context.permissions.empty()) connection_.send("", "Browser.resetPermissions");
  } else {
    connection_.send("", "Target.disposeBrowserContext", within(context));
  }
  standing_.erase(&context);
  std::erase_if(contexts_, [&](const auto& one) { return one.get() == &context; });
}

// In the shared context, a tab belongs with its opener, or else to whoever asked for one.
ContextPtr Targets::context_of(const Value& target) {
  const auto owns = [&](const ContextPtr& context) {
    if (!options_.shares_context) return target["browserContextId"] == context->id;
    return std::ranges::any_of(context->tabs, [&](const auto& tab) { return target["openerId"] == tab->id; });
  };
  if (const auto owner = std::ranges::find_if(contexts_, owns); owner != contexts_.end()) return *owner;
  if (!options_.shares_context || contexts_.empty()) return nullptr;
  if (awaiting_tab_.empty()) return contexts_.back();
  ContextPtr first = std::move(awaiting_tab_.front());
  awaiting_tab_.pop_front();
  return first;
}

// The new one is added before the old one goes, so that no document comes between them.
Call Targets::send_prelude(const std::string& session, const BrowserContext& context, bool is_new_session) {
  // Chromium would put it off until some script runs in the page.
  if (!options_.is_stealthy) connection_.send(session, "Runtime.enable");
  const auto withdraw_last = [this, session](const Result<Value>& reply) {
    const auto owner = sessions_.find(session);
    if (!reply || owner == sessions_.end()) return;
    const Value last = std::exchange(owner->second.prelude, *reply);
    if (!last.is_null())
      connection_.send(session, "Page.removeScriptToEvaluateOnNewDocument", last.as_object());
  };
  std::string source = context.prelude;
  if (!context.init_scripts.empty()) {
    init_scripts_.enable(session);
    source += InitScripts::source_for(context.init_scripts);
  }
  return connection_.send(session, "Page.addScriptToEvaluateOnNewDocument",
                          {{"source", source}, {"runImmediately", is_new_session}}, withdraw_last);
}

Calls Targets::send_setting(const std::string& session, const Owner& owner, Setting setting) {
  const bool is_tab = session == owner.tab->session && !owner.is_worker;
  Calls calls;
  if ((setting == Setting::screen && !is_tab) || (owner.is_worker && !holds_for_workers(setting)))
    return calls;
  if (setting == Setting::prelude) return {send_prelude(session, *owner.context, false)};
  if (setting == Setting::lasting_bodies && !owner.is_worker &&
      standing_[owner.context.get()].has_service_worker)
    return calls;
  for (Command& command : commands_for(setting, owner.context->emulation))
    calls.push_back(connection_.send(session, command.method, std::move(command.params), excuse_repeat));
  // A frame takes some settings from its tab, and refuses them itself.
  return is_tab || owner.is_worker ? calls : Calls();
}

Applying Targets::apply(BrowserContext& context, Setting setting) {
  if (setting == Setting::interception) return apply_interception(context);
  if (setting == Setting::console && options_.is_stealthy && !context.logs->choice.insists) return {};
  if (is_standing(setting)) standing_[&context].settings.insert(setting);
  Applying sent;
  if (setting == Setting::position)
    sent.of_pages.push_back(send_permission(connection_, context, {"geolocation", true}));
  for (const auto& [session, owner] : sessions_) {
    if (owner.context.get() != &context || owner.is_hidden()) continue;
    std::ranges::move(send_setting(session, owner, setting),
                      std::back_inserter(owner.is_worker ? sent.of_workers : sent.of_pages));
  }
  return sent;
}

Applying Targets::apply_interception(const BrowserContext& context) {
  const Value::List patterns = patterns_to_intercept(context, false);
  Applying sent;
  if (std::exchange(standing_[&context].intercepted, patterns) == patterns) return sent;
  for (const auto& [session, owner] : sessions_) {
    if (owner.context.get() != &context || owner.is_hidden() || owner.is_shared_worker(session)) continue;
    (owner.is_worker ? sent.of_workers : sent.of_pages).push_back(intercept(connection_, session, patterns));
  }
  return sent;
}

void Targets::observe(BrowserContext& context, Observer observer) {
  for (const auto& [session, owner] : sessions_) {
    if (observer.on_session && owner.context.get() == &context && !owner.is_hidden() && !owner.is_worker)
      observer.on_session({connection_, context, *owner.tab, {session}});
  }
  standing_[&context].observers.push_back(std::move(observer));
}

void Targets::tell_observers(const TabEvent& event, std::function<void(const TabEvent&)> Observer::*handler) {
  const auto standing = standing_.find(&event.context);
  if (standing == standing_.end()) return;
  for (const Observer& observer : standing->second.observers) {
    if (observer.*handler) (observer.*handler)(event);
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
  } else if (method.starts_with("Debugger.")) {
    if (method == "Debugger.paused") init_scripts_.on_paused(message);
  } else if (method == "Inspector.targetCrashed") {
    Tab& tab = *owner->second.tab;
    if (message.session == tab.session) tab.is_crashed = true;
    connection_.set_crashed(message.session, true);
  } else if (method == "Inspector.targetReloadedAfterCrash") {
    connection_.set_crashed(message.session, false);
    // The browser stops an idle service worker, and starts it again when it is needed.
    if (owner->second.is_worker) set_up_worker(message.session, owner->second);
  } else {
    const TabEvent event{connection_, *owner->second.context,          *owner->second.tab,
                         message,     owner->second.is_service_worker, owner->second.context};
    (method.starts_with("Page.") ? on_page_event : on_network_event)(event);
    if (owner->second.is_hidden()) return;
    log_event(event);
    if (!owner->second.is_worker) tell_observers(event, &Observer::on_event);
  }
}

// It has no context if the worker is none of ours.
Targets::Owner Targets::owner_of_worker(const Message& attached) {
  const Value& target = attached.params["targetInfo"];
  if (target["type"] == "worker") {
    const auto parent = sessions_.find(attached.session);
    return parent != sessions_.end() ? Owner{parent->second.context, parent->second.tab, true} : Owner();
  }
  const bool is_shared = target["type"] == "shared_worker" || target["type"] == "service_worker";
  const auto context = std::ranges::find_if(contexts_, [&](const ContextPtr& one) {
    return options_.shares_context ? one == contexts_.back() : target["browserContextId"] == one->id;
  });
  if (!is_shared || context == contexts_.end() || target["url"].text_or_empty().starts_with("chrome"))
    return {};
  const Tab own{.id = target["targetId"].text_or_empty(),
                .session = attached.params["sessionId"].text_or_empty()};
  return {*context, std::make_shared<Tab>(own), true, target["type"] == "service_worker"};
}

void Targets::set_up_worker(const std::string& session, const Owner& owner) {
  connection_.send(session, "Network.enable", {{"maxPostDataSize", 0}});
  connection_.send(session, "Target.setAutoAttach", auto_attach_to({"worker"}));
  // Interception cannot begin in a shared worker that is running, so it is on from the start.
  const Value::List patterns = owner.is_shared_worker(session)
                                   ? Value::List{Value(Params{{"urlPattern", "*"}})}
                                   : patterns_to_intercept(*owner.context, false);
  if (!patterns.empty()) intercept(connection_, session, patterns);
  if (const auto standing = standing_.find(owner.context.get()); standing != standing_.end()) {
    for (const Setting setting : standing->second.settings) send_setting(session, owner, setting);
  }
  connection_.send(session, "Runtime.runIfWaitingForDebugger");
}

// Lasting bodies are kept by the network service in place of the page, and it never sees one that a service
// worker gives.
void Targets::note_service_worker(BrowserContext& context) {
  Standing& standing = standing_[&context];
  if (std::exchange(standing.has_service_worker, true) ||
      !standing.settings.contains(Setting::lasting_bodies))
    return;
  for (const auto& [session, owner] : sessions_) {
    if (owner.context.get() == &context && !owner.is_worker)
      connection_.send(session, "Network.configureDurableMessages");
  }
}

void Targets::on_attached(const Message& message) {
  const std::string& session = message.params["sessionId"].text_or_empty();
  if (const Owner worker = owner_of_worker(message); worker.context) {
    if (worker.is_service_worker) note_service_worker(*worker.context);
    set_up_worker(session, sessions_[session] = worker);
    return;
  }
  const Value& target = message.params["targetInfo"];
  const std::string& id = target["targetId"].text_or_empty();
  const auto parent = sessions_.find(message.session);
  const auto context = target["type"] == "page" && !target.find("subtype") ? context_of(target) : nullptr;

  Owner owner;
  if (target["type"] == "iframe" && parent != sessions_.end()) {
    owner = {parent->second.context, parent->second.tab};
  } else if (context) {
    owner = {context, std::make_shared<Tab>(Tab{.id = id, .session = session})};
    if (std::exchange(owner.context->hides_new_tabs, false)) {
      owner.context->hidden_tab = owner.tab;
    } else {
      owner.context->tabs.push_back(owner.tab);
    }
  }

  if (owner.tab) {
    Frame& frame = owner.tab->frames[id];
    frame.session = session;
    frame.document = ++owner.tab->documents;
    if (const Value* above = target.find("parentFrameId")) frame.parent = above->text_or_empty();
    sessions_[session] = owner;
    set_up(session, owner);
    if (target["canAccessOpener"].is_true() && !owner.context->init_scripts.empty())
      init_scripts_.await_popup(session);
  }
  // Nothing above is awaited first: a popup answers only once it runs.
  connection_.send(session, "Runtime.runIfWaitingForDebugger", {}, [tab = owner.tab](const Result<Value>&) {
    if (tab) tab->is_set_up = true;
  });
  if (!owner.tab) connection_.send(message.session, "Target.detachFromTarget", {{"sessionId", session}});
}

void Targets::set_up(const std::string& session, const Owner& owner) {
  connection_.send(session, "Page.enable");
  connection_.send(session, "Page.getFrameTree", {}, [this, session, owner](const Result<Value>& reply) {
    if (reply) adopt_frame_tree({connection_, *owner.context, *owner.tab, {session}}, (*reply)["frameTree"]);
  });
  // This also repeats the events of the documents that are there already.
  connection_.send(session, "Page.setLifecycleEventsEnabled", {{"enabled", true}});
  connection_.send(session, "Page.addScriptToEvaluateOnNewDocument",
                   {{"source", embedded::page_hooks}, {"worldName", world_name}});
  connection_.send(session, "Page.addScriptToEvaluateOnNewDocument", {{"source", embedded::page_tracker}});
  connection_.send(session, "Network.enable", {{"maxPostDataSize", 0}});
  // Workers are paused whatever the filter, and only a session can let them run.
  connection_.send(session, "Target.setAutoAttach", auto_attach_to({"iframe", "worker", "worklet"}));
  if (!options_.capabilities.has_layout) {
    connection_.send(session, "Page.addScriptToEvaluateOnNewDocument",
                     {{"source", embedded::page_no_layout}, {"worldName", world_name}});
  }
  const Value::List patterns = patterns_to_intercept(*owner.context, owner.is_hidden());
  if (!patterns.empty()) intercept(connection_, session, patterns);
  if (session == owner.tab->session)
    connection_.send(session, "Emulation.setFocusEmulationEnabled", {{"enabled", true}});
  send_setting(session, owner, Setting::screen);
  if (!owner.is_hidden() && !(owner.context->prelude.empty() && owner.context->init_scripts.empty()))
    send_prelude(session, *owner.context, true);
  if (owner.is_hidden()) {
    connection_.send(session, "Network.setBypassServiceWorker", {{"bypass", true}});
  } else if (const auto standing = standing_.find(owner.context.get()); standing != standing_.end()) {
    for (const Setting setting : standing->second.settings) send_setting(session, owner, setting);
    tell_observers({connection_, *owner.context, *owner.tab, {session}}, &Observer::on_session);
  }
}

void Targets::on_detached(const std::string& session) {
  connection_.abandon(session, failure(ErrorCode::gone, "the tab or frame closed during the step").value());
  init_scripts_.forget(session);
  const auto entry = sessions_.extract(session);
  if (!entry) return;
  const ContextPtr& context = entry.mapped().context;
  const TabPtr& tab = entry.mapped().tab;
  if (session == tab->session) {
    tab->is_closed = true;
    std::erase(context->tabs, tab);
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
  for (const auto& context : contexts_) {
    const auto known = std::ranges::find(context->downloads, id, &Download::id);
    if (known != context->downloads.end()) {
      const Value& state = message.params["state"];
      if (state != "inProgress")
        known->state = state == "completed" ? Download::State::completed : Download::State::broken;
    } else if (std::ranges::any_of(context->tabs,
                                   [&](const auto& tab) { return tab->frames.contains(frame); })) {
      context->downloads.push_back({id, message.params["suggestedFilename"].text_or_empty()});
    }
  }
}

}  // namespace hag::cdp
