#include "runtime/browser/context/script.hpp"

#include "embedded/page_script.hpp"
#include "runtime/core/json.hpp"

namespace hag::browser {
namespace {

Attempt<World*> world_of(Context& context, const FrameRef& frame, const Deadline& deadline) {
  const cdp::Frame state = HAG_TRY(context.state_of(frame));
  World& world = context.worlds[frame.id];
  if (world.document == state.document) return &world;

  const Value made =
      HAG_TRY(context.connection().call(state.session, "Page.createIsolatedWorld",
                                        {{"frameId", frame.id}, {"worldName", cdp::world_name}}, deadline));
  world.document = state.document;
  world.session = state.session;
  world.context_id = static_cast<int>(made["executionContextId"].number_or(0));
  world.child_frames.clear();
  context.connection().send(world.session, "Runtime.evaluate",
                            {{"expression", embedded::page_script}, {"contextId", world.context_id}});
  return &world;
}

cdp::Connection::Call invoke(Context& context, const World& world, std::string_view function,
                             Value argument) {
  return context.connection().send(world.session, "Runtime.callFunctionOn",
                                   {{"functionDeclaration", function},
                                    {"executionContextId", world.context_id},
                                    {"arguments", Value::List{Params{{"value", std::move(argument)}}}},
                                    {"awaitPromise", true}});
}

ScriptCall send_operation(Context& context, const FrameRef& frame, std::string_view operation,
                          Params arguments) {
  const World& world = context.worlds[frame.id];
  arguments.insert(
      arguments.end(),
      {{"operation", operation}, {"firstRef", context.next_ref}, {"confirmedRef", world.confirmed_ref}});
  return {frame, world.document, invoke(context, world, "hag.call", dump_value(std::move(arguments)))};
}

Attempt<Value> await_result(Context& context, const ScriptCall& call, const Deadline& deadline) {
  const Attempt<Value> reply = context.connection().await(call.call, with_grace(deadline));
  context.is_hung = !reply && reply.error().cause == Cause::late;
  const Value* thrown = reply ? reply->find("exceptionDetails") : nullptr;
  if (reply && thrown == nullptr) return (*reply)["result"];

  // A context's id dies with its document, and another process may then give it to another context.
  const bool is_stale = thrown != nullptr ? thrown_message(*thrown).starts_with("ReferenceError: hag ")
                                          : reply.error().cause == Cause::gone;
  if (!is_stale)
    return thrown != nullptr ? failure("the page script failed: " + thrown_message(*thrown)) : reply;
  if (World& world = context.worlds[call.frame.id]; world.document == call.document) world.document = -1;
  return cdp::fault(Cause::gone, "the page went away during the step");
}

void confirm_references(Context& context, const std::string& frame, int next) {
  if (next <= context.next_ref) return;
  if (context.ref_owners.empty() || context.ref_owners.rbegin()->second != frame) {
    context.ref_owners[context.next_ref] = frame;
  }
  context.next_ref = context.worlds[frame].confirmed_ref = next;
}

}  // namespace

Deadline with_grace(const Deadline& deadline) {
  return {deadline.remaining() + std::chrono::seconds(1), deadline.cancellation()};
}

Attempt<ScriptCall> start_call(Context& context, const FrameRef& frame, std::string_view operation,
                               Params arguments, const Deadline& deadline) {
  HAG_TRY(world_of(context, frame, with_grace(deadline)));
  return send_operation(context, frame, operation, std::move(arguments));
}

ScriptCall follow_up(Context& context, const ScriptCall& earlier, std::string_view operation) {
  return send_operation(context, earlier.frame, operation, {});
}

Attempt<Value> finish_call(Context& context, const ScriptCall& call, const Deadline& deadline) {
  return HAG_TRY(finish_whole_call(context, call, deadline))["value"];
}

Attempt<Value> finish_whole_call(Context& context, const ScriptCall& call, const Deadline& deadline) {
  const Value result = HAG_TRY(await_result(context, call, deadline));
  const Value reply = HAG_TRY(parse_value(result["value"].text_or_empty()));
  confirm_references(context, call.frame.id, static_cast<int>(reply["nextRef"].number_or(0)));

  std::vector<std::string> hints;
  for (const Value& hint : reply["hints"].list_or_empty()) hints.push_back(hint.text_or_empty());
  if (const Value* message = reply.find("obstacle")) return cdp::not_yet(message->text_or_empty(), hints);
  if (const Value* message = reply.find("failure")) return failure(message->text_or_empty(), hints);
  if (const Value* message = reply.find("usage")) return usage_error(message->text_or_empty(), hints);
  if (reply["entersFrame"].is_true()) return cdp::fault(Cause::enters_frame, "the frame kept being replaced");
  return reply;
}

Attempt<Value> call_script(Context& context, const FrameRef& frame, std::string_view operation,
                           Params arguments, const Deadline& deadline) {
  return finish_call(context, HAG_TRY(start_call(context, frame, operation, std::move(arguments), deadline)),
                     deadline);
}

Attempt<Value> describe_node(Context& context, const FrameRef& frame, const std::string& reference,
                             const Deadline& deadline) {
  const World& world = *HAG_TRY(world_of(context, frame, with_grace(deadline)));
  const ScriptCall call{frame, world.document, invoke(context, world, "hag.elementOf", reference)};
  const Value handle = HAG_TRY(await_result(context, call, deadline));
  if (handle.find("objectId") == nullptr) return cdp::not_yet("the element was replaced during the step");
  const Params object = {{"objectId", handle["objectId"]}};
  const auto described = context.connection().send(world.session, "DOM.describeNode", object);
  context.connection().send(world.session, "Runtime.releaseObject", object);
  return HAG_TRY(context.connection().await(described, with_grace(deadline)))["node"];
}

std::string thrown_message(const Value& details) {
  const Value& thrown = details["exception"];
  if (const Value* value = thrown.find("value")) return to_string(*value);
  const std::string& text =
      (thrown.find("description") != nullptr ? thrown["description"] : details["text"]).text_or_empty();
  return text.substr(0, text.find("\n    at "));
}

}  // namespace hag::browser
