#include "runtime/browser/pacing.hpp"

#include "runtime/browser/steps/navigate.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/net/pacer.hpp"

namespace hag::browser {
namespace {

protocol::Frame top_frame_of(Context& context) {
  return context.tab()
      .and_then([&](const TabPtr& tab) { return context.state_of(top_of(tab)); })
      .value_or(protocol::Frame());
}

}  // namespace

Result<void> paced(Context& context, const Step& step, const std::function<Result<void>()>& run) {
  net::Pacer* pacer = net::Pacer::of_thread();
  if (pacer == nullptr) return run();
  const Cancellation& cancellation = context.options().cancellation;
  if (const Value* address = operand_of(step, OperandRole::address);
      address != nullptr && address->is(Value::Type::text)) {
    HealRequests none;
    const StepRun opening(context, step, none, true);
    HAG_TRY(pacer->wait_for_turn(address_of(opening, address->as_text()).value_or(""), cancellation));
    return run();
  }
  const int moves = top_frame_of(context).moves;
  HAG_TRY(run());
  const protocol::Frame after = top_frame_of(context);
  return after.moves != moves ? pacer->wait_for_turn(after.url, cancellation) : Result<void>();
}

}  // namespace hag::browser
