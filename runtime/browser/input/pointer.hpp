// The mouse: its events, and gestures that reach one element or none.
#pragma once

#include <functional>
#include <string>

#include "runtime/browser/input/delivery.hpp"
#include "runtime/browser/locate/search.hpp"

namespace hag::browser {

// These keep Context::input up to date, and add their calls to `calls`.
void send_move(Context& context, const protocol::Tab& tab, Point point, Calls& calls);
void send_button(Context& context, const protocol::Tab& tab, std::string_view button, bool down, int clicks,
                 Calls& calls);
void send_click(Context& context, const protocol::Tab& tab, Point point, std::string_view button,
                Calls& calls);

// A tap on an emulated phone, and otherwise a click, which holds the button for as long as `delay`.
void send_activation(StepRun& run, const protocol::Tab& tab, Point point, Calls& calls);

struct Gesture {
  std::string name;  // As runtime/injected/input/pointer.ts knows it.
  Params details;    // More for the page: a position, or the state that a box is to get.
  std::function<Calls(const protocol::Tab& tab, Point point)> send;
};

// Waits for the target, and makes the gesture until the target has had it. Gives false if the page found
// that there was nothing to do.
Result<bool> make_gesture(StepRun& run, Search& search, const Gesture& gesture);

Gesture click_gesture(StepRun& run, Params details = {});

}  // namespace hag::browser
