#include "runtime/protocol/cdp/attendant.hpp"

#include <fmt/format.h>

#include "embedded/page_recorder.hpp"
#include "runtime/core/json.hpp"

namespace hag::cdp {
namespace {

constexpr std::string_view recorder_world = "hag-recorder";
constexpr std::string_view recorder_binding = "hagRecord";

}  // namespace

void Attendant::on_session(const TabEvent& event) {
  const std::string& session = event.message.session;
  connection_.send(session, "Page.enable", {{"enableFileChooserOpenedEvent", true}});
  connection_.send(session, "Runtime.enable");
  connection_.send(session, "Runtime.addBinding",
                   {{"name", recorder_binding}, {"executionContextName", recorder_world}});
  connection_.send(
      session, "Page.addScriptToEvaluateOnNewDocument",
      {{"source", embedded::page_recorder}, {"worldName", recorder_world}, {"runImmediately", true}});
  if (session != event.tab.session) return;
  actions_.on_tab(event);
  fit_window(event);
}

// The viewport stays that of a replay, so that the page is laid out the same.
void Attendant::fit_window(const TabEvent& event) {
  const auto resize = [this, size = event.context.emulation.screen.viewport](const Result<Value>& reply) {
    if (!reply) return;
    connection_.send("", "Browser.setContentsSize",
                     {{"windowId", (*reply)["windowId"]}, {"width", size.width}, {"height", size.height}});
  };
  connection_.send("", "Browser.getWindowForTarget", {{"targetId", event.tab.id}}, resize);
}

void Attendant::on_event(const TabEvent& event) {
  const std::string& method = event.message.method;
  const Value& params = event.message.params;
  actions_.notice_closed_tabs();
  actions_.on_event(event);
  if (method == "Runtime.executionContextCreated" && params["context"]["name"] == recorder_world) {
    const Value& made = params["context"];
    realms_[made["auxData"]["frameId"].text_or_empty()] = {event.message.session,
                                                           static_cast<int>(made["id"].number_or(0))};
  } else if (method == "Runtime.bindingCalled" && params["name"] == recorder_binding) {
    on_binding_call(event);
  } else if (method == "Page.fileChooserOpened") {
    if (const auto realm = realms_.find(params["frameId"].text_or_empty()); realm != realms_.end())
      invoke_with_node(realm->second, "awaitFiles", params["backendNodeId"], {});
  } else if (method == "Page.javascriptDialogOpening") {
    dialog_type_ = params["type"].text_or_empty();
  } else if (method == "Page.javascriptDialogClosed" && !dialog_type_.empty()) {
    listener_.on_dialog_closed(std::exchange(dialog_type_, ""), params["result"].is_true(),
                               params["userInput"].text_or_empty());
  }
}

void Attendant::on_binding_call(const TabEvent& event) {
  const Result<Value> message = parse_value(event.message.params["payload"].text_or_empty());
  for (const auto& [frame, realm] : realms_) {
    if (!message || realm.session != event.message.session ||
        event.message.params["executionContextId"] != realm.id)
      continue;
    const auto known = event.tab.frames.find(frame);
    const int document = known != event.tab.frames.end() ? known->second.document : 0;
    return listener_.on_message(event.tab, frame, fmt::format("{} {} {}", realm.session, realm.id, document),
                                *message);
  }
}

bool Attendant::has_tabs() {
  actions_.notice_closed_tabs();
  return actions_.has_tabs();
}

std::vector<std::string> Attendant::frames() {
  std::vector<std::string> ids;
  ids.reserve(realms_.size());
  for (const auto& [frame, realm] : realms_) ids.push_back(frame);
  return ids;
}

Call Attendant::call(const std::string& frame, const std::string& function, const Value& argument) {
  return invoke(realms_.at(frame), function, Params{{"value", argument}});
}

void Attendant::call_with_owner(const std::string& parent, const std::string& frame,
                                const std::string& function, const OnValue& on_result) {
  const auto found = realms_.find(parent);
  if (found == realms_.end()) return;
  const auto go_on = [this, realm = found->second, function, on_result](const Result<Value>& reply) {
    if (!reply) return;
    invoke_with_node(realm, function, (*reply)["backendNodeId"],
                     [on_result](const Value& object) { on_result(object["value"]); });
  };
  connection_.send(found->second.session, "DOM.getFrameOwner", {{"frameId", frame}}, go_on);
}

void Attendant::find_path(const std::string& frame, const std::string& function, const Value& argument,
                          const OnValue& on_path) {
  const Realm& realm = realms_.at(frame);
  const auto ask = [this, session = realm.session, on_path](const Value& file) {
    connection_.send(session, "DOM.getFileInfo", {{"objectId", file["objectId"]}},
                     [on_path](const Result<Value>& reply) {
                       if (reply) on_path((*reply)["path"].text_or_empty());
                     });
  };
  invoke(realm, function, Params{{"value", argument}}, ask, false);
}

Call Attendant::invoke(const Realm& realm, const std::string& function, Value argument,
                       const OnValue& on_result, bool by_value) {
  const auto pass_on = [on_result](const Result<Value>& reply) {
    const bool succeeded = reply && reply->find("exceptionDetails") == nullptr;
    if (on_result) on_result(succeeded ? (*reply)["result"] : Value());
  };
  return connection_.send(realm.session, "Runtime.callFunctionOn",
                          {{"functionDeclaration", "hagRecorder." + function},
                           {"executionContextId", realm.id},
                           {"arguments", Value::List{std::move(argument)}},
                           {"returnByValue", by_value}},
                          pass_on);
}

void Attendant::invoke_with_node(const Realm& realm, const std::string& function, const Value& node,
                                 const OnValue& on_result) {
  const auto go_on = [this, realm, function, on_result](const Result<Value>& reply) {
    if (reply) invoke(realm, function, Params{{"objectId", (*reply)["object"]["objectId"]}}, on_result);
  };
  connection_.send(realm.session, "DOM.resolveNode",
                   {{"backendNodeId", node}, {"executionContextId", realm.id}}, go_on);
}

}  // namespace hag::cdp
