// The recorder's script in every frame: putting it there, calling it, and naming the frames.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "runtime/capture/person/timeline.hpp"
#include "runtime/protocol/cdp/events.hpp"

namespace hag::recorder {

struct World {
  std::string session;
  int id = 0;
  std::string frame;
};

// All of it runs under the connection's lock, so nothing waits: a dialog may be holding the page up.
// Replies come later, so this must outlive the connection's last one.
class Worlds {
 public:
  using OnValue = std::function<void(const Value&)>;

  explicit Worlds(cdp::Connection& connection) : connection_(connection) {}

  void install(const std::string& session);
  void on_event(const cdp::Message& message);

  const World* of_frame(const std::string& frame) const;
  const World* of_call(const cdp::Message& binding_call) const;
  const std::map<std::string, World>& all() const { return worlds_; }

  // Calls a function of runtime/injected/record/main.ts. `argument` is the protocol's CallArgument, and
  // `on_result` gets its RemoteObject, or null if the call failed.
  cdp::Connection::Call call(const World& world, const std::string& function, Value argument,
                             const OnValue& on_result = {}, bool by_value = true);
  // The same, with the element that has this backendNodeId.
  void call_with_node(const World& world, const std::string& function, const Value& node,
                      const OnValue& on_result);

  // Asks again what the elements around the frame are called.
  void name_afresh(const cdp::Tab& tab, const std::string& frame);
  std::vector<FrameName> names_around(const cdp::Tab& tab, const std::string& frame);

 private:
  cdp::Connection& connection_;
  std::map<std::string, World> worlds_;     // By frame.
  std::map<std::string, FrameName> names_;  // Likewise.
};

}  // namespace hag::recorder
