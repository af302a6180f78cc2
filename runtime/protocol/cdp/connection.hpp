// Commands, replies and events of the Chrome DevTools Protocol, over any channel.
#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>

#include "runtime/net/channel.hpp"
#include "runtime/protocol/cdp/fault.hpp"

namespace hag::cdp {

using Params = Value::Object;

struct Message {
  std::string session;  // Empty for the browser itself.
  std::string method;
  Value params;
};

// A thread of its own reads the channel, so dialogs and new targets are answered whatever a step is waiting
// for. It holds one lock while it runs a handler, and all that handlers change is read under that lock,
// through locked() and wait_until(). Handlers may send, but must not wait.
class Connection {
 public:
  using OnReply = std::function<void(const Attempt<Value>&)>;

  struct Pending {
    std::string session;
    OnReply on_reply;
    std::optional<Attempt<Value>> result;  // Under the lock.
  };
  using Call = std::shared_ptr<const Pending>;

  explicit Connection(std::unique_ptr<net::Channel> channel);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  // `explain_end` words the error that every call gets once the channel has closed.
  void start(std::function<void(const Message&)> on_event, std::function<Error()> explain_end);
  void stop();

  Call send(const std::string& session, std::string_view method, Params params = {}, OnReply on_reply = {});
  Attempt<Value> await(const Call& call, const Deadline& deadline);
  Attempt<Value> call(const std::string& session, std::string_view method, Params params,
                      const Deadline& deadline);

  // Blocks until `is_done`, which is asked under the lock after every message.
  Attempt<void> wait_until(const std::function<bool()>& is_done, const Deadline& deadline);

  template <class Function>
  auto locked(Function function) {
    const std::lock_guard lock(mutex_);
    return function();
  }

  // For handlers: ends the calls of a session that will never answer them.
  void abandon(const std::string& session, const Fault& fault);

  // For handlers. A crashed session would answer nothing but a navigation, so its other calls fail at once.
  void set_crashed(const std::string& session, bool is_crashed);

  bool is_open();

 private:
  void read_messages();
  void dispatch(const Value& message);
  static void finish(Pending& pending, Attempt<Value> result);

  std::unique_ptr<net::Channel> channel_;
  std::function<void(const Message&)> on_event_;
  std::function<Error()> explain_end_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Error> end_;

  std::mutex pending_mutex_;  // Taken last, so that handlers can send.
  std::map<int, std::shared_ptr<Pending>> pending_;
  std::set<std::string> crashed_;
  int last_id_ = 0;

  std::thread reader_;
};

}  // namespace hag::cdp
