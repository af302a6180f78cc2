#include "runtime/browser/input/field.hpp"

#include "runtime/browser/context/loading.hpp"

namespace hag::browser {

Result<Entered> enter_into(StepRun& run, Search& search, const Entry& entry) {
  int blocked_times = 0;
  bool has_slipped = false;
  Entered entered = Entered::done;
  HAG_TRY(search.retry([&]() -> Result<void> {
    const Local target = HAG_TRY(search.local());
    Delivery delivery(run, target.frame);
    HAG_TRY(delivery.begin());
    Params request = entry.details;
    if (!target.frame.is_top()) request.emplace_back("blockedTimes", blocked_times);
    const Value ready = HAG_TRY(search.call(target, entry.operation, std::move(request)));
    run.note_field(ready);
    const bool takes_keys = ready["next"] == "keys";
    entered = ready["next"] == "editor"     ? Entered::editor
              : ready["next"] == "dropdown" ? Entered::dropdown
                                            : Entered::done;

    ++blocked_times;
    if (entered != Entered::dropdown)
      HAG_TRY(search.to_top(target.frame, point_from(ready["point"]),
                            {{"purpose", takes_keys ? "keys" : "direct"}}));
    blocked_times = 0;
    if (const auto& may_enter = run.context.guard.may_enter) {
      for (const std::string& text : entry.texts) HAG_TRY(may_enter(ready["origin"].text_or_empty(), text));
    }
    HAG_TRY(delivery.check_current());
    if (ready["next"] == "direct") return apply_plan(run, target.frame);
    if (!takes_keys) return {};
    const auto& send = has_slipped && entry.send_rest ? entry.send_rest : entry.send;
    const Delivery::Fate fate = HAG_TRY(delivery.finish(send(*target.frame.tab)));
    if (delivery.is_untaken()) entered = Entered::untaken;
    if (fate == Delivery::Fate::delivered) return {};
    has_slipped = has_slipped || fate == Delivery::Fate::slipped;
    return delivery.missed(search.subject());
  }));
  return entered;
}

Result<void> apply_plan(StepRun& run, const FrameRef& frame) {
  const int moves = HAG_TRY(run.context.state_of(top_of(frame.tab))).moves;
  const Result<Value> applied = call_script(run.context, frame, "apply", {}, run.deadline);
  if (!applied && applied.error().code != ErrorCode::gone) return tl::unexpected(applied.error());
  HAG_TRY(finish_navigation(run.context, frame, moves, run.load_deadline()));
  return {};
}

}  // namespace hag::browser
