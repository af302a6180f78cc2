#include "runtime/browser/input/pointer.hpp"

#include <bit>

#include "runtime/browser/input/no_layout.hpp"

namespace hag::browser {
namespace {

using protocol::MouseEvent;

// In the order of their bits in MouseEvent.buttons.
constexpr std::array<std::string_view, 3> button_names = {"left", "right", "middle"};

protocol::Call send_mouse(Context& context, const protocol::Tab& tab, MouseEvent::Kind kind,
                          std::string_view button, int clicks) {
  const Input& input = context.input;
  return context.driver().send_input(
      tab, MouseEvent{kind, input.pointer, std::string(button), input.buttons, input.modifiers, clicks});
}

// One gesture over its attempts.
class GestureRun {
 public:
  GestureRun(StepRun& run, Search& search, const Gesture& gesture)
      : run_(run), search_(search), gesture_(gesture) {}

  Result<void> attempt() {
    const Local target = HAG_TRY(search_.local());
    // Input that goes to another frame is out of the guard's sight, and the browser routes it by what it
    // last drew. So among frames, a button is pressed only where the pointer has been seen to arrive.
    const bool has_frames = run_.context.driver().locked([&] { return target.frame.tab->frames.size() > 1; });
    const bool only_moves = gesture_.name == "hover" || gesture_.name == "drop";
    std::optional<Point> probed;
    if (has_frames && !only_moves) {
      probed = HAG_TRY(deliver(target, true, std::nullopt));
      if (!probed) return {};
    }
    is_made = HAG_TRY(deliver(target, false, probed)).has_value();
    return {};
  }

  bool is_made = false;

 private:
  Result<std::optional<Point>> aim(const Local& target, bool is_probe, bool is_known_still) {
    Params request = gesture_.details;
    request.insert(request.end(), {{"gesture", gesture_.name},
                                   {"isProbe", is_probe},
                                   {"isKnownStill", is_known_still},
                                   {"isResumed", slips_ > 0}});
    if (!target.frame.is_top()) request.emplace_back("blockedTimes", is_known_still ? 0 : blocked_times_);
    const Value point = HAG_TRY(search_.call(target, "aim", std::move(request)));
    if (point.is_null()) return std::nullopt;
    run_.leaves_field_in = point["leavesField"].is_true() ? std::optional(target.frame) : std::nullopt;
    const auto passed = search_.to_top(target.frame, point_from(point),
                                       {{"purpose", "pointer"}, {"isKnownStill", is_known_still}});
    if (!passed) ++blocked_times_;
    return HAG_TRY(passed);
  }

  Result<std::optional<Point>> deliver(const Local& target, bool is_probe, std::optional<Point> probed) {
    Delivery delivery(run_, target.frame);
    HAG_TRY(delivery.begin());
    const std::optional<Point> point = HAG_TRY(aim(target, is_probe, probed.has_value()));
    if (!point) return point;
    if (probed && point != probed)
      return failure(ErrorCode::not_ready, search_.subject() + " moves when the pointer comes to it");
    HAG_TRY(delivery.check_current());

    Calls input;
    if (is_probe) {
      send_move(run_.context, *target.frame.tab, *point, input);
    } else {
      input = gesture_.send(*target.frame.tab, *point);
    }
    const Delivery::Fate fate = HAG_TRY(delivery.finish(input, gesture_.name != "drop"));
    if (fate == Delivery::Fate::delivered) return point;
    if (fate == Delivery::Fate::stopped) return delivery.missed(search_.subject());
    // The page has seen this press, so the guard keeps the next from it, and lets only the rest through.
    constexpr int most_slips = 3;
    const std::string message = search_.subject() + " moved away between the press and the release";
    return failure(++slips_ < most_slips ? ErrorCode::not_ready : ErrorCode::other, message);
  }

  StepRun& run_;
  Search& search_;
  const Gesture& gesture_;
  int blocked_times_ = 0;
  int slips_ = 0;
};

}  // namespace

void send_move(Context& context, const protocol::Tab& tab, Point point, Calls& calls) {
  context.input.pointer = point;
  const int held = context.input.buttons;
  const std::string_view button =
      held == 0 ? "none" : button_names.at(std::countr_zero(static_cast<unsigned>(held)));
  calls.push_back(send_mouse(context, tab, MouseEvent::Kind::move, button, 0));
}

void send_button(Context& context, const protocol::Tab& tab, std::string_view button, bool down, int clicks,
                 Calls& calls) {
  const int bit = 1 << (std::ranges::find(button_names, button) - button_names.begin());
  context.input.buttons = down ? context.input.buttons | bit : context.input.buttons & ~bit;
  calls.push_back(
      send_mouse(context, tab, down ? MouseEvent::Kind::press : MouseEvent::Kind::release, button, clicks));
}

void send_click(Context& context, const protocol::Tab& tab, Point point, std::string_view button,
                Calls& calls) {
  send_move(context, tab, point, calls);
  send_button(context, tab, button, true, 1, calls);
  send_button(context, tab, button, false, 1, calls);
}

void send_activation(StepRun& run, const protocol::Tab& tab, Point point, Calls& calls) {
  Context& context = run.context;
  const Value& delay = run.option("delay");
  if (context.state().emulation.screen.is_mobile && delay.is_null()) {
    for (const bool is_down : {true, false})
      calls.push_back(
          context.driver().send_input(tab, protocol::TouchEvent{point, is_down, context.input.modifiers}));
    return;
  }
  send_move(context, tab, point, calls);
  send_button(context, tab, "left", true, 1, calls);
  if (!delay.is_null()) {
    std::ignore = Deadline(delay.as_duration(), run.deadline.cancellation()).sleep();
  } else if (run.leaves_field_in && context.driver().await(calls.back(), run.deadline)) {
    // A date picker takes over what was typed a frame after it has lost the focus. A person's click lasts
    // that long.
    std::ignore =
        call_script(context, *run.leaves_field_in, "awaitAnswer", {{"atMostMs", 100}}, run.deadline);
  }
  send_button(context, tab, "left", false, 1, calls);
}

Result<bool> make_gesture(StepRun& run, Search& search, const Gesture& gesture) {
  if (!run.context.capabilities().has_layout) return make_gesture_in_page(run, search, gesture);
  GestureRun attempts(run, search, gesture);
  HAG_TRY(search.retry([&] { return attempts.attempt(); }));
  return attempts.is_made;
}

Gesture click_gesture(StepRun& run, Params details) {
  return {"click", std::move(details), [&run](const protocol::Tab& tab, Point point) {
            Calls calls;
            send_activation(run, tab, point, calls);
            return calls;
          }};
}

}  // namespace hag::browser
