// Keeps the recorder's script in every frame of a context, and passes on what it and the person do.
#pragma once

#include "runtime/protocol/cdp/browser_actions.hpp"

namespace hag::cdp {

// Runs under the driver's lock, and must outlive the connection's last reply.
class Attendant final : public Attendance {
 public:
  Attendant(Connection& connection, PersonListener listener)
      : connection_(connection), listener_(std::move(listener)) {}

  void on_session(const TabEvent& event);
  void on_event(const TabEvent& event);

  bool has_tabs() override;
  int number_of(const std::string& tab) override { return actions_.number_of(tab); }
  void blame_page(const std::string& tab, BrowserAction action) override { actions_.blame_page(tab, action); }
  std::vector<std::string> frames() override;
  Call call(const std::string& frame, const std::string& function, const Value& argument) override;
  void call_with_owner(const std::string& parent, const std::string& frame, const std::string& function,
                       const OnValue& on_result) override;
  void find_path(const std::string& frame, const std::string& function, const Value& argument,
                 const OnValue& on_path) override;

 private:
  void fit_window(const TabEvent& event);
  void on_binding_call(const TabEvent& event);
  // `argument` is the protocol's CallArgument, and `on_result` gets its RemoteObject, or null if the call
  // failed.
  Call invoke(const Realm& realm, const std::string& function, Value argument, const OnValue& on_result = {},
              bool by_value = true);
  void invoke_with_node(const Realm& realm, const std::string& function, const Value& node,
                        const OnValue& on_result);

  Connection& connection_;
  PersonListener listener_;
  BrowserActions actions_{listener_};
  std::map<std::string, Realm> realms_;  // By frame.
  std::string dialog_type_;              // Of the one that is open.
};

}  // namespace hag::cdp
