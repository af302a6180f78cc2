// The driver's methods for a document: the page script, a script's own JavaScript, and file inputs.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "embedded/page_extension.hpp"
#include "embedded/page_plain.hpp"
#include "embedded/page_script.hpp"
#include "runtime/core/json.hpp"
#include "runtime/protocol/cdp/driver.hpp"

namespace hag::cdp {
namespace {

// What a script threw, with no stack, if the reply says that it did.
std::optional<std::string> thrown_in(const Value& reply) {
  const Value* details = reply.find("exceptionDetails");
  if (details == nullptr) return std::nullopt;
  const Value& thrown = (*details)["exception"];
  if (const Value* value = thrown.find("value")) return to_string(*value);
  const std::string& text =
      (thrown.find("description") != nullptr ? thrown["description"] : (*details)["text"]).text_or_empty();
  return text.substr(0, text.find("\n    at "));
}

Value primitive_value(const Value& object) {
  const std::string& special = object["unserializableValue"].text_or_empty();
  if (special.empty()) return object["value"];
  if (special == "-0") return 0;
  return object["type"] == "bigint" ? special.substr(0, special.size() - 1) : special;
}

// The browser's own conversion makes {} of a Date, a Map or a DOMRect.
Result<Evaluation> plain_data(Connection& connection, const std::string& session, const Value& handle,
                              const std::string& code, const Deadline& deadline) {
  const std::string function = fmt::format(
      "function (code) {{ 'use strict'; const given = {{value: this, code}}; {}\nreturn given.result }}",
      embedded::page_plain);
  Result<Value> answered = connection.call(session, "Runtime.callFunctionOn",
                                           {{"functionDeclaration", function},
                                            {"objectId", handle},
                                            {"arguments", Value::List{Params{{"value", code}}}},
                                            {"returnByValue", true},
                                            {"awaitPromise", true},
                                            {"userGesture", true}},
                                           deadline);
  connection.send(session, "Runtime.releaseObject", {{"objectId", handle}});
  const Value reply = HAG_TRY(std::move(answered));
  const Value& result = reply["result"]["value"];
  if (const Value* refusal = result.find("refusal"))
    return failure(ErrorCode::refused, refusal->text_or_empty());
  return Evaluation{result["value"], thrown_in(reply)};
}

}  // namespace

Result<Realm> CdpDriver::inject(const std::string& session, const std::string& frame,
                                const Deadline& deadline) {
  const Value made = HAG_TRY(connection_.call(session, "Page.createIsolatedWorld",
                                              {{"frameId", frame}, {"worldName", world_name}}, deadline));
  const Realm realm{session, static_cast<int>(made["executionContextId"].number_or(0))};
  connection_.send(session, "Runtime.evaluate",
                   {{"expression", embedded::page_script}, {"contextId", realm.id}});
  return realm;
}

void CdpDriver::extend(const Realm& realm) {
  connection_.send(realm.session, "Runtime.evaluate",
                   {{"expression", embedded::page_extension}, {"contextId", realm.id}});
}

// The call's result is one `field` of the remote object that the function gives.
Call CdpDriver::invoke(const Realm& realm, std::string_view function, Value argument, const char* field) {
  const auto unwrap = [field](Result<Value>& reply) {
    if (!reply) return;
    const std::optional<std::string> thrown = thrown_in(*reply);
    if (!thrown) {
      reply = Value((*reply)["result"][field]);
    } else if (thrown->starts_with("ReferenceError: hag ")) {
      // A context's id dies with its document, and another process may then give it to another context.
      reply = page_went_away();
    } else {
      reply = failure("the page script failed: " + *thrown);
    }
  };
  return connection_.send(realm.session, "Runtime.callFunctionOn",
                          {{"functionDeclaration", function},
                           {"executionContextId", realm.id},
                           {"arguments", Value::List{Params{{"value", std::move(argument)}}}},
                           {"awaitPromise", true}},
                          unwrap);
}

Call CdpDriver::call(const Realm& realm, std::string request) {
  return invoke(realm, "hag.call", std::move(request), "value");
}

Result<std::optional<Node>> CdpDriver::node_of(const Realm& realm, const std::string& reference,
                                               const Deadline& deadline) {
  const Value handle = HAG_TRY(await(invoke(realm, "hag.elementOf", reference, "objectId"), deadline));
  if (handle.is_null()) return std::nullopt;
  const Params object = {{"objectId", handle}};
  const Call describing = connection_.send(realm.session, "DOM.describeNode", object);
  connection_.send(realm.session, "Runtime.releaseObject", object);
  const Value node = HAG_TRY(await(describing, deadline))["node"];
  return Node{realm.session, static_cast<int>(node["backendNodeId"].number_or(0)),
              node["frameId"].text_or_empty()};
}

Result<Value> CdpDriver::handle_of(const Node& node, const Realm* realm, const Deadline& deadline) {
  Params params = {{"backendNodeId", node.id}};
  if (realm != nullptr) params.emplace_back("executionContextId", realm->id);
  const Value resolved =
      HAG_TRY(connection_.call(node.session, "DOM.resolveNode", std::move(params), deadline));
  return Params{{"objectId", resolved["object"]["objectId"]}};
}

Result<Evaluation> CdpDriver::evaluate(const std::string& session, const Script& script,
                                       const Deadline& deadline) {
  std::vector<std::string> names;
  Value::List handles;
  for (const auto& [name, node] : script.elements) {
    names.push_back(name);
    handles.push_back(HAG_TRY(handle_of(node, nullptr, deadline).map_error(without_code)));
  }
  Params params = {{"awaitPromise", true}, {"userGesture", true}};
  if (handles.empty()) {
    // The browser ends a script that is still running a moment after we have stopped waiting.
    const Duration limit = deadline.remaining() + std::chrono::seconds(1);
    params.insert(params.end(),
                  {{"expression", script.code}, {"replMode", script.may_await}, {"timeout", limit}});
  } else {
    const std::string function =
        fmt::format("({}) => eval({})", fmt::join(names, ","), dump_value(script.code));
    params.insert(params.end(), {{"functionDeclaration", function},
                                 {"objectId", handles.front()["objectId"]},
                                 {"arguments", handles}});
  }
  const Value reply = HAG_TRY(connection_.call(
      session, handles.empty() ? "Runtime.evaluate" : "Runtime.callFunctionOn", std::move(params), deadline));
  const Value* handle = reply["result"].find("objectId");
  std::optional<std::string> thrown = thrown_in(reply);
  if (thrown || handle == nullptr) return Evaluation{primitive_value(reply["result"]), std::move(thrown)};
  return plain_data(connection_, session, *handle, script.code, deadline);
}

Result<void> CdpDriver::preload(BrowserContext& context, const Tab& tab, const std::string& origin,
                                const std::string& source, const Deadline& deadline) {
  const Value added = HAG_TRY(connection_.call(tab.session, "Page.addScriptToEvaluateOnNewDocument",
                                               {{"source", source}, {"worldName", world_name}}, deadline));
  auto withdraw = [origin, added, id = tab.id, is_done = false](const TabEvent& event) mutable {
    if (is_done || event.message.method != "Page.frameNavigated") return;
    const Value& frame = event.message.params["frame"];
    is_done = frame["id"] == id && frame["securityOrigin"] == origin;
    if (!is_done) return;
    // Chromium puts the preload off until some script runs in the page.
    event.connection.send(event.tab.session, "Runtime.evaluate", {{"expression", "0"}});
    event.connection.send(event.tab.session, "Page.removeScriptToEvaluateOnNewDocument", added.as_object());
  };
  locked([&] { targets_.observe(context, {.on_event = withdraw}); });
  return {};
}

Call CdpDriver::intercept_file_chooser(const std::string& session, bool is_on) {
  return connection_.send(session, "Page.setInterceptFileChooserDialog", {{"enabled", is_on}});
}

Result<void> CdpDriver::set_files(const Node& input, const Value::List& paths, const Deadline& deadline) {
  return connection_.command(input.session, "DOM.setFileInputFiles",
                             {{"files", paths}, {"backendNodeId", input.id}}, deadline);
}

Result<void> CdpDriver::send_files(const Realm& realm, const Node& input, const Value::List& files,
                                   const Deadline& deadline) {
  const Value handle = HAG_TRY(handle_of(input, &realm, deadline));
  const Params params = {{"functionDeclaration", "hag.receiveFiles"},
                         {"executionContextId", realm.id},
                         {"arguments", Value::List{handle, Params{{"value", files}}}}};
  const Value reply = HAG_TRY(connection_.call(realm.session, "Runtime.callFunctionOn", params, deadline));
  if (const auto thrown = thrown_in(reply))
    return failure("the remote browser did not take the files: " + *thrown);
  return {};
}

}  // namespace hag::cdp
