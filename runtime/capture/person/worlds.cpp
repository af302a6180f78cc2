#include "runtime/capture/person/worlds.hpp"

#include "embedded/page_recorder.hpp"
#include "runtime/core/locators.hpp"

namespace hag::recorder {
namespace {

constexpr std::string_view recorder_world = "hag-recorder";

// The frame and those around it, each with its parent. The top one is left out.
std::vector<std::pair<std::string, std::string>> nesting_of(const cdp::Tab& tab, const std::string& frame) {
  std::vector<std::pair<std::string, std::string>> nesting;
  for (auto at = tab.frames.find(frame); at != tab.frames.end() && at->first != tab.id;
       at = tab.frames.find(at->second.parent)) {
    nesting.emplace_back(at->first, at->second.parent);
  }
  return nesting;
}

}  // namespace

void Worlds::install(const std::string& session) {
  connection_.send(session, "Page.enable", {{"enableFileChooserOpenedEvent", true}});
  connection_.send(session, "Runtime.enable");
  connection_.send(session, "Runtime.addBinding",
                   {{"name", "hagRecord"}, {"executionContextName", recorder_world}});
  connection_.send(
      session, "Page.addScriptToEvaluateOnNewDocument",
      {{"source", embedded::page_recorder}, {"worldName", recorder_world}, {"runImmediately", true}});
}

void Worlds::on_event(const cdp::Message& message) {
  const Value& context = message.params["context"];
  if (message.method != "Runtime.executionContextCreated" || context["name"] != recorder_world) return;
  const std::string& frame = context["auxData"]["frameId"].text_or_empty();
  worlds_[frame] = {message.session, static_cast<int>(context["id"].number_or(0)), frame};
}

const World* Worlds::of_frame(const std::string& frame) const {
  const auto found = worlds_.find(frame);
  return found != worlds_.end() ? &found->second : nullptr;
}

const World* Worlds::of_call(const cdp::Message& binding_call) const {
  for (const auto& [frame, world] : worlds_) {
    if (world.session == binding_call.session && binding_call.params["executionContextId"] == world.id)
      return &world;
  }
  return nullptr;
}

cdp::Connection::Call Worlds::call(const World& world, const std::string& function, Value argument,
                                   const OnValue& on_result, bool by_value) {
  return connection_.send(world.session, "Runtime.callFunctionOn",
                          {{"functionDeclaration", "hagRecorder." + function},
                           {"executionContextId", world.id},
                           {"arguments", Value::List{std::move(argument)}},
                           {"returnByValue", by_value}},
                          [on_result](const cdp::Attempt<Value>& reply) {
                            const bool succeeded = reply && reply->find("exceptionDetails") == nullptr;
                            if (on_result) on_result(succeeded ? (*reply)["result"] : Value());
                          });
}

void Worlds::call_with_node(const World& world, const std::string& function, const Value& node,
                            const OnValue& on_result) {
  connection_.send(
      world.session, "DOM.resolveNode", {{"backendNodeId", node}, {"executionContextId", world.id}},
      [this, world, function, on_result](const cdp::Attempt<Value>& reply) {
        if (reply)
          call(world, function, cdp::Params{{"objectId", (*reply)["object"]["objectId"]}}, on_result);
      });
}

void Worlds::name_afresh(const cdp::Tab& tab, const std::string& frame) {
  for (const auto& [inner, outer] : nesting_of(tab, frame)) {
    const World* parent = of_frame(outer);
    if (parent == nullptr) continue;
    // Earlier steps keep the name that the frame had then.
    FrameName& name = names_[inner];
    if (!name || *name) name = std::make_shared<std::optional<Locator>>(name ? *name : std::nullopt);
    const auto keep = [name](const Value& result) {
      if (result["value"].is(Value::Type::object)) *name = locator_from_wire(result["value"]);
    };
    connection_.send(parent->session, "DOM.getFrameOwner", {{"frameId", inner}},
                     [this, world = *parent, keep](const cdp::Attempt<Value>& reply) {
                       if (reply) call_with_node(world, "ownLocator", (*reply)["backendNodeId"], keep);
                     });
  }
}

std::vector<FrameName> Worlds::names_around(const cdp::Tab& tab, const std::string& frame) {
  std::vector<FrameName> names;
  for (const auto& [inner, outer] : nesting_of(tab, frame)) {
    FrameName& name = names_[inner];
    if (!name) name = std::make_shared<std::optional<Locator>>();
    names.push_back(name);
  }
  return names;
}

}  // namespace hag::recorder
