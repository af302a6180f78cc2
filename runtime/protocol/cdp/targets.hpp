// Makes browser contexts, and attaches to their tabs and frames as these appear.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "runtime/protocol/cdp/connection.hpp"
#include "runtime/protocol/cdp/state.hpp"

namespace hag::cdp {

struct TabEvent;

// The name of the isolated world in which the page script lives.
inline constexpr std::string_view world_name = "hag";

// What all contexts of one browser have in common.
struct ContextPlan {
  std::string download_folder;
  Params creation;         // For Target.createBrowserContext.
  bool is_shared = false;  // Tabs open in the browser's own context, which outlasts them.
  BrowserContext first;    // What each profile starts as.
};

// Every method needs the connection's lock, and none waits.
class Targets {
 public:
  Targets(Connection& connection, ContextPlan plan);

  void on_event(const Message& message);

  // It is ready when it has a tab or an error.
  std::shared_ptr<BrowserContext> open_profile();
  void close_profile(const BrowserContext& profile);

  Connection::Call apply_viewport(const BrowserContext& profile, const Tab& tab);
  // Intercepts what the profile's may_load and traffic now ask for. Gives the calls, for the caller to await.
  std::vector<Connection::Call> apply_guard(const BrowserContext& profile);

  // The observer stays until it is erased from the profile's.
  void observe(BrowserContext& profile, std::shared_ptr<Observer> observer);
  // Calls `visit` for each of the profile's sessions, but for those of its hidden tab.
  void each_session(const BrowserContext& profile, const std::function<void(const TabEvent&)>& visit);
  // Opens a blank tab. The reply has its targetId.
  Connection::Call open_tab(const std::shared_ptr<BrowserContext>& profile, Params params = {},
                            Connection::OnReply on_reply = {});

 private:
  struct Owner {
    std::shared_ptr<BrowserContext> profile;
    std::shared_ptr<Tab> tab;
  };

  void on_attached(const Message& message);
  void on_detached(const std::string& session);
  void on_download(const Message& message);
  void set_up(const std::string& session, const Owner& owner);
  std::shared_ptr<BrowserContext> profile_of(const Value& target);

  Connection& connection_;
  ContextPlan plan_;
  bool is_attaching_ = false;
  std::vector<std::shared_ptr<BrowserContext>> profiles_;
  std::deque<std::shared_ptr<BrowserContext>>
      awaiting_tab_;  // In the shared context, in the order that they asked.
  std::map<std::string, Owner> sessions_;
};

}  // namespace hag::cdp
