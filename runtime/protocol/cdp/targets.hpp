// Makes browser contexts, and attaches to their tabs, frames and workers as these appear.
#pragma once

#include "runtime/protocol/cdp/init_scripts.hpp"
#include "runtime/protocol/cdp/observer.hpp"

namespace hag::cdp {

// The name of the isolated world in which the page script lives.
inline constexpr std::string_view world_name = "hag";

// Every method needs the driver's lock, and none waits.
class Targets {
 public:
  Targets(Connection& connection, DriverOptions options);

  const DriverOptions& options() const { return options_; }
  void on_event(const Message& message);

  // It is ready when it has a tab or an error.
  ContextPtr open_context();
  void close_context(const BrowserContext& context);
  Applying apply(BrowserContext& context, Setting setting);
  // The observer stays as long as the context.
  void observe(BrowserContext& context, Observer observer);
  // Opens a blank tab. The reply has its targetId.
  Call open_tab(const ContextPtr& context, Params params = {}, Connection::OnReply on_reply = {});

 private:
  struct Owner {
    ContextPtr context;
    TabPtr tab;  // A shared worker or a service worker has one of its own, with no frames.
    bool is_worker = false;
    bool is_service_worker = false;
    Value prelude;  // The browser's handle on it, if the session has one.

    bool is_shared_worker(const std::string& session) const {
      return is_worker && !is_service_worker && session == tab->session;
    }
    bool is_hidden() const { return tab == context->hidden_tab; }
  };

  // What a new session of a context has to catch up with.
  struct Standing {
    std::set<Setting> settings;
    Value::List intercepted;
    std::vector<Observer> observers;
    bool has_service_worker = false;
  };

  void on_attached(const Message& message);
  void on_detached(const std::string& session);
  void on_download(const Message& message);
  void set_up(const std::string& session, const Owner& owner);
  void set_up_worker(const std::string& session, const Owner& owner);
  void note_service_worker(BrowserContext& context);
  Owner owner_of_worker(const Message& attached);
  Call send_prelude(const std::string& session, const BrowserContext& context, bool is_new_session);
  Calls send_setting(const std::string& session, const Owner& owner, Setting setting);
  Applying apply_interception(const BrowserContext& context);
  void tell_observers(const TabEvent& event, std::function<void(const TabEvent&)> Observer::*handler);
  ContextPtr context_of(const Value& target);

  Connection& connection_;
  DriverOptions options_;
  InitScripts init_scripts_{connection_};
  bool is_attaching_ = false;
  std::vector<ContextPtr> contexts_;
  std::map<const BrowserContext*, Standing> standing_;
  std::deque<ContextPtr> awaiting_tab_;  // In the shared context, in the order that they asked.
  std::map<std::string, Owner> sessions_;
};

}  // namespace hag::cdp
