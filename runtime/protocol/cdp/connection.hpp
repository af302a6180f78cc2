// Commands, replies and events of the Chrome DevTools Protocol, over any channel.
#pragma once

#include <map>
#include <set>
#include <string>
#include <thread>

#include "runtime/net/channel.hpp"
#include "runtime/protocol/driver.hpp"

namespace hag::cdp {

// This folder implements that one's interface, and nearly every line names one of its types.
using namespace protocol;
using protocol::Tab;  // Not the public hag::Tab.

using Params = Value::Object;

struct Message {
  std::string session;  // Empty for the browser itself.
  std::string method;
  Value params;
};

// A thread of its own reads the channel, and holds the monitor's lock while it runs a handler. Handlers may
// send, but must not wait.
class Connection {
 public:
  // It may change the reply, before any caller sees it.
  using OnReply = std::function<void(Result<Value>&)>;

  Connection(Monitor& monitor, std::unique_ptr<net::Channel> channel);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  // `explain_end` words the error that every call gets once the channel has closed.
  void start(std::function<void(const Message&)> on_event, std::function<Error()> explain_end);
  void stop();

  Call send(const std::string& session, std::string_view method, Params params = {}, OnReply on_reply = {});
  Result<Value> call(const std::string& session, std::string_view method, Params params,
                     const Deadline& deadline);
  // The same, for a reply that says nothing.
  Result<void> command(const std::string& session, std::string_view method, Params params,
                       const Deadline& deadline);

  // For handlers: ends the calls of a session that will never answer them.
  void abandon(const std::string& session, const Error& error);

  // For handlers. A crashed session would answer nothing but a navigation, so its other calls fail at once.
  void set_crashed(const std::string& session, bool is_crashed);

 private:
  struct Sent : Pending {
    std::string session;
    OnReply on_reply;
  };

  void read_messages();
  void dispatch(const Value& message);
  static void finish(Sent& sent, Result<Value> result);

  Monitor& monitor_;
  std::unique_ptr<net::Channel> channel_;
  std::function<void(const Message&)> on_event_;
  std::function<Error()> explain_end_;

  std::mutex pending_mutex_;  // Taken last, so that handlers can send.
  std::map<int, std::shared_ptr<Sent>> pending_;
  std::set<std::string> crashed_;
  int last_id_ = 0;

  std::thread reader_;
};

// The parameters of a command to the browser, aimed at this context.
Params within(const BrowserContext& context, Params params = {});

}  // namespace hag::cdp
