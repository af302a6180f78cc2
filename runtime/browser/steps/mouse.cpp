// Clicks, hovers and drags.
#include <fmt/format.h>

#include <cmath>

#include "runtime/browser/input/keyboard.hpp"
#include "runtime/browser/input/pointer.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/text.hpp"

namespace hag::browser {
namespace {

using SendAt = std::function<void(const protocol::Tab& tab, Point point, Calls& calls)>;

Result<std::string> chosen_button(const StepRun& run) {
  const Value& given = run.option("button");
  if (given.is_null()) return "left";
  if (given == "left" || given == "right" || given == "middle") return given.as_text();
  return usage_error(fmt::format(R"(a button is "left", "right" or "middle", not {})", to_string(given)));
}

Params position_of(const StepRun& run, std::string_view option) {
  return run.option(option).is_null() ? Params() : Params{{"position", run.option(option)}};
}

// `send`, with the step's modifier keys held around it.
Result<std::function<Calls(const protocol::Tab&, Point)>> with_modifiers(StepRun& run, SendAt send) {
  std::vector<Key> keys;
  for (const std::string& name : texts_of(run.option("modifiers"))) {
    keys.push_back(HAG_TRY(key_named(name)));
    if (keys.back().modifier == 0) {
      return usage_error(quote(name) + " is not a modifier", {"those are Alt, Control, Meta and Shift"});
    }
  }
  return [&run, keys, send = std::move(send)](const protocol::Tab& tab, Point point) {
    Calls calls;
    for (const Key& key : keys) send_key_down(run.context, tab, key, calls);
    send(tab, point, calls);
    for (const Key& key : keys) send_key_up(run.context, tab, key, calls);
    return calls;
  };
}

Result<void> gesture_at_target(StepRun& run, std::string name, SendAt send) {
  Search search(run, 0);
  auto modified = HAG_TRY(with_modifiers(run, std::move(send)));
  const Gesture gesture{std::move(name), position_of(run, "position"), std::move(modified)};
  HAG_TRY(make_gesture(run, search, gesture));
  return {};
}

Result<void> click_with(StepRun& run, const std::string& button) {
  return gesture_at_target(
      run, button == "left" ? "click" : "auxclick", [&](const auto& tab, Point point, Calls& calls) {
        if (button == "left") return send_activation(run, tab, point, calls);
        send_move(run.context, tab, point, calls);
        send_button(run.context, tab, button, true, 1, calls);
        if (const Value& delay = run.option("delay"); !delay.is_null()) {
          std::ignore = Deadline(delay.as_duration(), run.deadline.cancellation()).sleep();
        }
        send_button(run.context, tab, button, false, 1, calls);
      });
}

Result<void> click(StepRun& run) {
  return click_with(run, HAG_TRY(chosen_button(run)));
}

Result<void> right_click(StepRun& run) {
  return click_with(run, "right");
}

Result<void> double_click(StepRun& run) {
  return gesture_at_target(run, "dblclick", [&](const auto& tab, Point point, Calls& calls) {
    send_click(run.context, tab, point, "left", calls);
    send_button(run.context, tab, "left", true, 2, calls);
    send_button(run.context, tab, "left", false, 2, calls);
  });
}

Result<void> click_at(StepRun& run) {
  const Point point{run.operand(0).as_number(), run.operand(1).as_number()};
  const auto [width, height] = run.context.state().emulation.screen.viewport;
  if (point.x < 0 || point.y < 0 || point.x >= width || point.y >= height) {
    return failure(fmt::format("that point is outside the viewport, which is {} by {}", width, height));
  }
  const std::string button = HAG_TRY(chosen_button(run));
  const auto send = HAG_TRY(with_modifiers(run, [&](const auto& tab, Point at, Calls& calls) {
    if (button == "left") return send_activation(run, tab, at, calls);
    send_click(run.context, tab, at, button, calls);
  }));
  return deliver_unaimed(run, [&](const protocol::Tab& tab) { return send(tab, point); });
}

// With a button held, the pointer travels in steps, each of which the page gets to see.
void travel(StepRun& run, const protocol::Tab& tab, Point to, Calls& calls) {
  const Point from = run.context.input.pointer;
  const int steps = run.context.input.buttons != 0 ? 5 : 1;
  for (int step = 1; step <= steps; ++step) {
    if (step > 1 && !run.context.driver().await(calls.back(), run.deadline)) return;
    const double share = static_cast<double>(step) / steps;
    send_move(run.context, tab, {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)}, calls);
  }
}

Result<void> hover(StepRun& run) {
  return gesture_at_target(
      run, run.context.input.buttons != 0 ? "drop" : "hover",
      [&](const auto& tab, Point point, Calls& calls) { travel(run, tab, point, calls); });
}

Result<void> turn_wheel(StepRun& run, Point by) {
  const auto send = HAG_TRY(with_modifiers(run, [&](const auto& tab, Point point, Calls& calls) {
    calls.push_back(
        run.context.driver().send_input(tab, protocol::WheelEvent{point, by, run.context.input.modifiers}));
  }));
  HAG_TRY(
      deliver_unaimed(run, [&](const protocol::Tab& tab) { return send(tab, run.context.input.pointer); }));
  // The page hears of the scrolling with the next frame, and of what it brought into view after that.
  for (int frame = 0; frame < 2; ++frame) HAG_TRY(call_top(run.context, "nextFrame", {}, run.deadline));
  return {};
}

Result<void> mouse_move(StepRun& run) {
  HAG_TRY(hover(run));
  const Value::List& by = run.option("wheel").list_or_empty();
  return by.empty() ? Result<void>() : turn_wheel(run, {by[0].as_number(), by[1].as_number()});
}

// A press that the guard stopped has to be let go before the next try.
void press_at(StepRun& run, const protocol::Tab& tab, Point point, const std::string& button, Calls& calls) {
  if (run.context.input.buttons != 0) send_button(run.context, tab, button, false, 0, calls);
  send_move(run.context, tab, point, calls);
  send_button(run.context, tab, button, true, 1, calls);
}

Result<void> mouse_down(StepRun& run) {
  const std::string button = HAG_TRY(chosen_button(run));
  return gesture_at_target(run, "press", [&](const auto& tab, Point point, Calls& calls) {
    press_at(run, tab, point, button, calls);
  });
}

// A list that is making room for what is dragged ignores the pointer meanwhile. So the pointer stirs until
// the page has nothing more to say to it.
Result<void> linger(StepRun& run, const FrameRef& frame) {
  constexpr int most_stirs = 4;
  const Point point = run.context.input.pointer;
  for (int stir = 0; stir < most_stirs; ++stir) {
    const Result<Value> was_busy =
        call_script(run.context, frame, "awaitAnswer", {{"atMostMs", 600}}, run.deadline);
    if (was_busy != Value(true)) break;
    Calls calls;
    for (const double offset : {1.0, 0.0}) {
      send_move(run.context, *frame.tab, {point.x + offset, point.y}, calls);
      HAG_TRY(run.context.driver().await(calls.back(), with_grace(run.deadline)));
    }
  }
  return {};
}

// Carries whatever is held to the target, and lets go there.
Result<void> drop_on(StepRun& run, size_t operand, std::string_view position, const std::string& button) {
  Search search(run, operand);
  HAG_TRY(make_gesture(run, search,
                       {"drop", position_of(run, position), [&](const protocol::Tab& tab, Point point) {
                          Calls calls;
                          travel(run, tab, point, calls);
                          // An HTML drop needs a `dragover` after the `dragenter`.
                          std::ignore = run.context.driver().await(calls.back(), run.deadline);
                          send_move(run.context, tab, point, calls);
                          return calls;
                        }}));
  HAG_TRY(linger(run, search.last_frame()));
  return deliver_unaimed(run, [&](const protocol::Tab& tab) {
    Calls calls;
    send_button(run.context, tab, button, false, 1, calls);
    return calls;
  });
}

Result<void> mouse_up(StepRun& run) {
  return drop_on(run, 0, "position", HAG_TRY(chosen_button(run)));
}

Result<void> drag(StepRun& run) {
  HAG_TRY(gesture_at_target(run, "press", [&](const auto& tab, Point point, Calls& calls) {
    press_at(run, tab, point, "left", calls);
  }));
  const Point start = run.context.input.pointer;
  // The drag has to begin before the page is scrolled to its destination, which it may only now show.
  Result<void> done = deliver_unaimed(run, [&](const protocol::Tab& tab) {
    Calls calls;
    send_move(run.context, tab, {start.x + 3, start.y + 3}, calls);
    std::ignore = run.context.driver().await(calls.back(), run.deadline);
    send_move(run.context, tab, {start.x + 8, start.y + 8}, calls);
    return calls;
  });
  if (done) done = drop_on(run, 1, "to_position", "left");
  if (const auto tab = run.context.tab(); tab && run.context.input.buttons != 0) {
    // Nothing may be dropped where the pointer happens to be, and letting go at the start must not click.
    Calls calls;
    run.context.driver().tell(**tab, TabCommand::cancel_drag);
    send_move(run.context, **tab, start, calls);
    send_button(run.context, **tab, "left", false, 0, calls);
  }
  return done;
}

}  // namespace

std::vector<Verb> mouse_verbs() {
  using enum Trait;
  const Option position{"position", Accepts::point};
  const Option modifiers{"modifiers", Accepts::texts};
  const Option button{"button", Accepts::text};
  return {
      {"click",
       {target_operand},
       {position, modifiers, button, {"delay", Accepts::duration}},
       click,
       clicks | activates | takes_focus | lockable},
      {"doubleclick",
       {target_operand},
       {position, modifiers},
       double_click,
       clicks | selects_text | lockable},
      {"rightclick", {target_operand}, {position, modifiers}, right_click, clicks | lockable},
      {"click at",
       {{"x", Accepts::number}, {"y", Accepts::number, OperandRole::other, ","}},
       {modifiers, button},
       click_at,
       clicks | by_coordinates | needs_layout | lockable},
      {"hover", {target_operand}, {position, modifiers}, hover, points | needs_layout | lockable},
      {"drag",
       {target_operand, {"destination", Accepts::locator, OperandRole::destination, "to"}},
       {position, {"to_position", Accepts::point}},
       drag,
       needs_layout | lockable},
      {"mouse down", {target_operand}, {position, button}, mouse_down, holds | needs_layout},
      {"mouse up", {target_operand}, {position, button}, mouse_up, needs_layout},
      {"mouse move",
       {target_operand},
       {position, modifiers, {"wheel", Accepts::point}},
       mouse_move,
       needs_layout},
  };
}

}  // namespace hag::browser
