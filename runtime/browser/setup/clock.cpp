#include "runtime/browser/setup/clock.hpp"

#include <fmt/format.h>

#include "runtime/browser/context/effects.hpp"
#include "runtime/browser/context/loading.hpp"
#include "runtime/browser/context/script.hpp"
#include "runtime/browser/setup/preludes.hpp"

namespace hag::browser {
namespace {

// What the documents have answered, all together.
struct ClockReplies {
  std::optional<Duration> now;  // The browser's, which may be on another machine.
  bool is_late = false;
  bool is_missing = false;
};

std::vector<FrameRef> all_frames(Context& context) {
  return context.driver().locked([&] {
    std::vector<FrameRef> frames;
    for (const TabPtr& tab : context.state().tabs) {
      if (tab->is_crashed) continue;
      for (const auto& frame : tab->frames) frames.push_back({tab, frame.first});
    }
    return frames;
  });
}

using ClockOrder = std::function<Params(const Deadline&)>;

// A timer that leaves the page stops the rest. They go on if no page comes of it, as with a download.
// The time that a page takes to load is not the timers', so the deadline then starts again.
Result<Value> tell_clock(Context& context, const FrameRef& frame, const ClockOrder& order,
                         Deadline& deadline) {
  while (true) {
    const int moves = HAG_TRY(context.state_of(top_of(frame.tab))).moves;
    Value said = HAG_TRY(call_script(context, frame, "orderClock", order(deadline), deadline));
    if (!said["isLeaving"].is_true()) return said;
    HAG_TRY(finish_navigation(context, frame, moves, context.deadline(context.options().load_timeout)));
    deadline = context.deadline(deadline.limit());
  }
}

// A document that goes meanwhile is followed by one that has the prelude.
Result<ClockReplies> tell_clocks(Context& context, const ClockOrder& order, Deadline deadline) {
  ClockReplies replies;
  for (const FrameRef& frame : all_frames(context)) {
    const Result<Value> reply = tell_clock(context, frame, order, deadline);
    if (!reply && (reply.error().code == ErrorCode::gone || reply.error().code == ErrorCode::refused))
      continue;
    const Value said = HAG_TRY(reply);
    replies.now = Duration(static_cast<Duration::rep>(said["now"].number_or(0)));
    replies.is_late = replies.is_late || said["isLate"].is_true();
    replies.is_missing = replies.is_missing || said["isMissing"].is_true();
  }
  return replies;
}

ClockSetting changed_setting(const ClockSetting& old, const ClockChange& change, Duration now) {
  const bool is_fixed = change.is_fixed.value_or(old.is_fixed);
  const Duration advance = is_fixed ? Duration() : change.advance.value_or(Duration());
  return {old.serial + 1, change.time.value_or(old.time_at(now)) + advance, now,
          change.is_paused.value_or(old.is_paused), is_fixed};
}

Result<void> move_clocks(Context& context, const ClockChange& change, const Deadline& deadline) {
  const auto hold = [](const Deadline& /*end*/) { return Params{{"order", "hold"}, {"isInput", true}}; };
  const ClockReplies held = HAG_TRY(tell_clocks(context, hold, deadline));
  const Duration own_time = std::chrono::floor<Duration>(std::chrono::system_clock::now().time_since_epoch());
  const ClockSetting setting =
      changed_setting(context.prelude.clock.value_or(ClockSetting()), change, held.now.value_or(own_time));
  context.prelude.clock = setting;
  HAG_TRY(apply_prelude(context));
  const auto move = [&](const Deadline& end) {
    Params order = {{"setting", setting.for_page()}, {"jumps", change.jumps}, {"withinMs", end.remaining()}};
    if (change.advance) order.emplace_back("by", *change.advance);
    return Params{{"order", std::move(order)}};
  };
  const ClockReplies moved = HAG_TRY(tell_clocks(context, move, deadline));
  if (held.is_missing) {
    return usage_error("a page was opened before the clock was there, so its timers are out of reach",
                       {"in C++, call prepare(page) on the function before the page is opened"});
  }
  if (!moved.is_late) return {};
  return failure(
      fmt::format("the page's timers were still firing after {}", to_string(Value(deadline.limit()))),
      {"to fire each only once, try: advance_clock(…, {jump: true})"});
}

}  // namespace

Result<void> install_clock(Context& context) {
  if (context.prelude.clock || !context.capabilities().has_layout) return {};
  context.prelude.clock.emplace();
  return start_prelude(context);
}

Result<void> change_clock(Context& context, const ClockChange& change, const Deadline& deadline) {
  HAG_TRY(context.require(context.capabilities().has_layout, "set_clock", "a clock that can be set"));
  HAG_TRY(install_clock(context));
  const FrameRef top = top_of(HAG_TRY(context.tab()));
  // The answer to the last step may yet set a timer.
  HAG_TRY(await_loaded(context, top, deadline));
  HAG_TRY(await_effects(context, {.purpose = Purpose::act}, deadline));
  const int moves = HAG_TRY(context.state_of(top)).moves;
  for (const TabPtr& tab : context.driver().locked([&] { return context.state().tabs; }))
    note_input(context, *tab);
  ++context.steps_begun;
  HAG_TRY(move_clocks(context, change, context.deadline(deadline.limit())));
  if (context.driver().locked([&] { return top.tab->is_closed; })) return {};
  return finish_navigation(context, top, moves, context.deadline(context.options().load_timeout));
}

}  // namespace hag::browser
