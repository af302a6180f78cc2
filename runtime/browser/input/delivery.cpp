#include "runtime/browser/input/delivery.hpp"

#include <fmt/format.h>

#include "runtime/browser/context/loading.hpp"
#include "runtime/browser/input/pointer.hpp"
#include "runtime/browser/locate/search.hpp"
#include "runtime/core/verb_traits.hpp"

namespace hag::browser {

Delivery::Delivery(StepRun& run, FrameRef frame) : run_(run), frame_(std::move(frame)) {}

Delivery::~Delivery() {
  if (witness_ && !is_disarmed_) follow_up(run_.context, *witness_, "disarm");
  for (const FrameRef& outer : around_) follow_up(run_.context, {outer}, "disarm");
}

Result<void> Delivery::begin() {
  witness_ =
      HAG_TRY(start_call(run_.context, frame_, "witness", {{"isEarly", !frame_.is_top()}}, run_.deadline));
  moves_ = HAG_TRY(run_.context.state_of(top_of(frame_.tab))).moves;
  dialogs_ = dialogs_opened();
  for (FrameRef outer = frame_; !outer.is_top(); around_.push_back(outer)) {
    outer.id = HAG_TRY(run_.context.state_of(outer)).parent;
  }
  return {};
}

Result<void> Delivery::check_current() {
  if (HAG_TRY(run_.context.state_of(frame_)).document != witness_->document ||
      is_loading(run_.context, frame_)) {
    return failure(ErrorCode::gone, "the page kept navigating during the step");
  }
  return {};
}

// Whether the document that was to get the input can no longer be asked about it. Needs the lock.
bool Delivery::has_left() const {
  const auto frame = frame_.tab->frames.find(frame_.id);
  return frame_.tab->is_closed || frame == frame_.tab->frames.end() ||
         frame->second.document != witness_->document ||
         frame->second.navigation == protocol::Frame::Navigation::started;
}

// The call's answer, or null if the document has left without one.
Result<Value> Delivery::answer_to(const ScriptCall& call, const Deadline& deadline) {
  auto& driver = run_.context.driver();
  bool is_answered = false;
  HAG_TRY(driver.wait_until([&] { return (is_answered = call.call->result.has_value()) || has_left(); },
                            deadline));
  if (!is_answered) return Value();
  const Result<Value> answer = finish_call(run_.context, call, deadline);
  return answer || answer.error().code != ErrorCode::gone ? answer : Value();
}

Result<Value> Delivery::await_verdict(bool is_watched) {
  // The witness usually has the last word by now, but says nothing of input that it never saw.
  const Duration patience(is_watched && frame_.is_top() ? 50 : 0);
  Value seen = answer_to(*witness_, Deadline(patience, run_.deadline.cancellation())).value_or(Value());
  is_disarmed_ = true;
  if (seen["isFinal"].is_true()) return seen;
  const Value verdict =
      HAG_TRY(answer_to(follow_up(run_.context, *witness_, "verdict"), with_grace(run_.deadline)));
  if (!verdict.is_null()) return verdict;
  if (!seen.is_null() || frame_.is_top() || !is_watched) return seen;
  // In a frame, the witness answers before the page hears of the input. If it died silent, none came.
  const Result<Value> late = finish_call(run_.context, *witness_, run_.deadline.at_most(Duration(0)));
  if (late || late.error().code != ErrorCode::gone) return late.value_or(Value());
  return Params{{"fate", "unseen"}};
}

int Delivery::dialogs_opened() const {
  return run_.context.driver().locked([&] { return run_.context.state().dialogs; });
}

Result<void> Delivery::await_input(const Calls& input) {
  Context& context = run_.context;
  for (const auto& call : input) {
    const Result<Value> sent = context.driver().await(call, with_grace(run_.deadline));
    context.is_hung = !sent && sent.error().code == ErrorCode::timed_out;
    if (!sent && sent.error().code != ErrorCode::gone) return tl::unexpected(sent.error());
  }
  return {};
}

// The browser drops input while a dialog is open, so a press that opens one may lose its release.
Result<void> Delivery::release_held_button() {
  const Value button =
      HAG_TRY(answer_to(follow_up(run_.context, *witness_, "heldButton"), with_grace(run_.deadline)));
  if (button.is_null()) return {};
  Calls release;
  send_button(run_.context, *frame_.tab, button.text_or_empty(), false, 1, release);
  return await_input(release);
}

Result<Delivery::Fate> Delivery::finish(const Calls& input, bool is_watched) {
  Context& context = run_.context;
  run_.has_acted = true;
  HAG_TRY(await_input(input));
  if (dialogs_opened() != dialogs_) HAG_TRY(release_held_button());
  const Value verdict = HAG_TRY(await_verdict(is_watched));
  // With no word from the page at all, the input may have arrived, so it must not be sent again.
  const std::string fate = verdict.is_null() ? "delivered" : verdict["fate"].text_or_empty();
  instead_ = verdict["instead"].text_or_empty();
  is_untaken_ = verdict["isUntaken"].is_true();
  if (fate == "slipped") return Fate::slipped;
  if (fate != "delivered") return Fate::stopped;

  if (verdict["isClosing"].is_true() && frame_.is_top()) {
    std::ignore =
        context.driver().wait_until([&] { return frame_.tab->is_closed; }, with_grace(run_.deadline));
  }
  HAG_TRY(finish_navigation(context, frame_, moves_, run_.load_deadline()));
  return Fate::delivered;
}

tl::unexpected<Error> Delivery::missed(const std::string& subject) const {
  if (instead_.empty())
    return failure(ErrorCode::not_ready, fmt::format("the input did not reach {}", subject));
  return failure(ErrorCode::not_ready,
                 fmt::format("{} took the place of {}, so the input was stopped", instead_, subject));
}

void note_focused_field(StepRun& run, FrameRef frame, Value reply) {
  // A frame that is slow to answer must not hold the keys up for long.
  const Deadline soon = run.deadline.at_most(Duration(100));
  while (const Value* owner = reply.find("frame")) {
    const Result<protocol::Node> node = node_of(run.context, frame, owner->text_or_empty(), soon);
    if (!node) return;
    frame.id = node->content_frame;
    reply = call_script(run.context, frame, "focusedField", {}, soon).value_or(Value());
  }
  run.note_field(reply);
}

Result<void> deliver_unaimed(StepRun& run, const std::function<Calls(const protocol::Tab&)>& send) {
  return keep_trying(run.deadline, [&]() -> Result<void> {
    const FrameRef top = top_of(HAG_TRY(run.context.tab()));
    HAG_TRY(await_loaded(run.context, top, run.deadline));
    Delivery delivery(run, top);
    HAG_TRY(delivery.begin());
    Params request = {{"isInput", true}, {"hasActed", run.has_acted}, {"isLast", run.deadline.is_over()}};
    if (!run.has_acted) {
      add_caution(run.context, *top.tab, {.moment = Query::Moment::after_effects, .purpose = Purpose::act},
                  run.deadline, request);
    }
    const Value focused =
        HAG_TRY(call_script(run.context, top, "guardNothing", std::move(request), run.deadline));
    note_input(run.context, *top.tab);
    if (has_trait(run.step.verb, Trait::strikes_keys)) note_focused_field(run, top, focused);
    HAG_TRY(delivery.finish(send(*top.tab), false));
    return {};
  });
}

}  // namespace hag::browser
