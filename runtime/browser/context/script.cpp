#include "runtime/browser/context/script.hpp"

#include "runtime/core/json.hpp"

namespace hag::browser {
namespace {

Result<World*> world_of(Context& context, const FrameRef& frame, const Deadline& deadline) {
  const protocol::Frame state = HAG_TRY(context.state_of(frame));
  World& world = context.worlds[frame.id];
  if (world.document == state.document) return &world;

  world.realm = HAG_TRY(context.driver().inject(state.session, frame.id, deadline));
  world.document = state.document;
  world.child_frames.clear();
  return &world;
}

ScriptCall send_operation(Context& context, const FrameRef& frame, std::string_view operation,
                          Params arguments) {
  ++context.calls;
  const World& world = context.worlds[frame.id];
  arguments.insert(
      arguments.end(),
      {{"operation", operation}, {"firstRef", context.next_ref}, {"confirmedRef", world.confirmed_ref}});
  std::string request = dump_value(std::move(arguments));
  return {frame, world.document, context.driver().call(world.realm, request), world.realm,
          std::move(request)};
}

void note_outcome(Context& context, const FrameRef& frame, int document, ErrorCode code) {
  context.is_hung = code == ErrorCode::timed_out;
  if (World& world = context.worlds[frame.id]; code == ErrorCode::gone && world.document == document)
    world.document = -1;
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

Result<ScriptCall> start_call(Context& context, const FrameRef& frame, std::string_view operation,
                              Params arguments, const Deadline& deadline) {
  HAG_TRY(world_of(context, frame, with_grace(deadline)));
  return send_operation(context, frame, operation, std::move(arguments));
}

ScriptCall follow_up(Context& context, const ScriptCall& earlier, std::string_view operation) {
  return send_operation(context, earlier.frame, operation, {});
}

Result<Value> finish_call(Context& context, const ScriptCall& call, const Deadline& deadline) {
  return HAG_TRY(finish_whole_call(context, call, deadline))["value"];
}

Result<Value> finish_whole_call(Context& context, const ScriptCall& call, const Deadline& deadline) {
  Result<Value> result = context.driver().await(call.call, with_grace(deadline));
  note_outcome(context, call.frame, call.document, result ? ErrorCode::other : result.error().code);
  if (!result) return result;
  const Value reply = HAG_TRY(parse_value(result->text_or_empty()));
  if (reply["needsExtension"].is_true()) {
    if (call.request.empty()) return failure("the page script's extension did not load");
    context.driver().extend(call.realm);
    return finish_whole_call(
        context, {call.frame, call.document, context.driver().call(call.realm, call.request)}, deadline);
  }
  confirm_references(context, call.frame.id, static_cast<int>(reply["nextRef"].number_or(0)));
  context.has_timers_pending = reply["hasTimersPending"].is_true();
  if (reply["hasWaited"].is_true() || reply.find("obstacle") != nullptr) ++context.disturbances;

  std::vector<std::string> hints;
  for (const Value& hint : reply["hints"].list_or_empty()) hints.push_back(hint.text_or_empty());
  const ErrorCode obstacle = reply["isAbsence"].is_true() ? ErrorCode::no_element : ErrorCode::not_ready;
  if (const Value* message = reply.find("obstacle"))
    return failure(obstacle, message->text_or_empty(), hints);
  if (const Value* message = reply.find("failure")) return failure(message->text_or_empty(), hints);
  if (const Value* message = reply.find("usage")) return usage_error(message->text_or_empty(), hints);
  if (reply["entersFrame"].is_true())
    return failure(ErrorCode::enters_frame, "the frame kept being replaced");
  return reply;
}

Result<Value> call_script(Context& context, const FrameRef& frame, std::string_view operation,
                          Params arguments, const Deadline& deadline) {
  return finish_call(context, HAG_TRY(start_call(context, frame, operation, std::move(arguments), deadline)),
                     deadline);
}

Result<protocol::Node> node_of(Context& context, const FrameRef& frame, const std::string& reference,
                               const Deadline& deadline) {
  const World& world = *HAG_TRY(world_of(context, frame, with_grace(deadline)));
  const auto found = context.driver().node_of(world.realm, reference, with_grace(deadline));
  note_outcome(context, frame, world.document, found ? ErrorCode::other : found.error().code);
  if (const auto node = HAG_TRY(found)) return *node;
  return failure(ErrorCode::not_ready, "the element was replaced during the step");
}

}  // namespace hag::browser
