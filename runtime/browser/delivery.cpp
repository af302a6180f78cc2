#include "runtime/browser/delivery.hpp"

#include <fmt/format.h>

#include "runtime/browser/loading.hpp"
#include "runtime/browser/search.hpp"

namespace hag::browser {

Delivery::Delivery(StepRun& run, FrameRef frame) : run_(run), frame_(std::move(frame)) {}

Delivery::~Delivery() {
  if (witness_ && !is_disarmed_) follow_up(run_.context, *witness_, "disarm");
  for (const FrameRef& outer : around_) follow_up(run_.context, {outer}, "disarm");
}

Attempt<void> Delivery::begin() {
  witness_ = HAG_TRY(start_call(run_.context, frame_, "witness", {}, run_.deadline));
  moves_ = HAG_TRY(run_.context.state_of(top_of(frame_.tab))).moves;
  for (FrameRef outer = frame_; !outer.is_top(); around_.push_back(outer)) {
    outer.id = HAG_TRY(run_.context.state_of(outer)).parent;
  }
  return {};
}

Attempt<void> Delivery::check_current() {
  if (HAG_TRY(run_.context.state_of(frame_)).document != witness_->document ||
      is_loading(run_.context, frame_)) {
    return cdp::fault(Cause::gone, "the page kept navigating during the step");
  }
  return {};
}

// The page's last word, or null if a navigation or a close has come first.
Attempt<Value> Delivery::await_verdict() {
  Context& context = run_.context;
  is_disarmed_ = true;
  const auto state = context.state_of(frame_);
  if (!state && state.error().cause != Cause::gone) return tl::unexpected(state.error());
  if (!state || state->document != witness_->document) return Value();

  const ScriptCall asked = follow_up(context, *witness_, "verdict");
  const auto is_answered_or_leaving = [&] {
    const auto frame = frame_.tab->frames.find(frame_.id);
    return asked.call->result || frame == frame_.tab->frames.end() ||
           (witness_->call->result && frame->second.navigation == cdp::Frame::Navigation::started);
  };
  HAG_TRY(context.connection().wait_until(is_answered_or_leaving, with_grace(run_.deadline)));
  if (!context.connection().locked([&] { return asked.call->result.has_value(); })) return Value();
  const Attempt<Value> verdict = finish_call(context, asked, run_.deadline);
  return verdict || verdict.error().cause != Cause::gone ? verdict : Value();
}

Attempt<Delivery::Fate> Delivery::finish(const Calls& input) {
  Context& context = run_.context;
  for (const auto& call : input) {
    const Attempt<Value> sent = context.connection().await(call, with_grace(run_.deadline));
    context.is_hung = !sent && sent.error().cause == Cause::late;
    if (!sent && sent.error().cause != Cause::gone) return tl::unexpected(sent.error());
  }
  const Value verdict = HAG_TRY(await_verdict());
  std::string fate = verdict["fate"].text_or_empty();
  if (verdict.is_null()) {
    // With no word from the page at all, the input may have arrived, so it must not be sent again.
    const auto seen = finish_call(context, *witness_, run_.deadline.at_most(Duration(0)));
    fate = seen ? seen->text_or_empty() : "delivered";
  }
  instead_ = verdict["instead"].text_or_empty();
  if (fate == "slipped") return Fate::slipped;
  if (fate != "delivered") return Fate::stopped;

  if (verdict["isClosing"].is_true() && frame_.is_top()) {
    std::ignore =
        context.connection().wait_until([&] { return frame_.tab->is_closed; }, with_grace(run_.deadline));
  }
  HAG_TRY(finish_navigation(context, frame_, moves_, run_.load_deadline()));
  return Fate::delivered;
}

tl::unexpected<cdp::Fault> Delivery::missed(const std::string& subject) const {
  if (instead_.empty()) return cdp::not_yet(fmt::format("the input did not reach {}", subject));
  return cdp::not_yet(fmt::format("{} took the place of {}, so the input was stopped", instead_, subject));
}

Result<void> deliver_unaimed(StepRun& run, const std::function<Calls(const cdp::Tab&)>& send) {
  return keep_trying(run.deadline, [&]() -> Attempt<void> {
    const FrameRef top = top_of(HAG_TRY(run.context.tab()));
    HAG_TRY(await_loaded(run.context, top, run.deadline));
    Delivery delivery(run, top);
    HAG_TRY(delivery.begin());
    HAG_TRY(call_script(run.context, top, "guardNothing", {}, run.deadline));
    HAG_TRY(delivery.finish(send(*top.tab)));
    return {};
  });
}

}  // namespace hag::browser
