// Real input, as a browser takes it from a mouse and a keyboard.
#pragma once

#include <string>
#include <variant>

namespace hag::protocol {

struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
};

// The bits of a set of modifiers.
inline constexpr int alt_bit = 1;
inline constexpr int control_bit = 2;
inline constexpr int meta_bit = 4;
inline constexpr int shift_bit = 8;

struct Key {
  std::string name;  // KeyboardEvent.key
  std::string code;
  int key_code = 0;
  std::string text;  // What it types, if anything.
  int modifier = 0;  // Its bit, if it is a modifier.
  int location = 0;
};

struct MouseEvent {
  enum class Kind { move, press, release };

  Kind kind;
  Point point;
  std::string button;  // "left", "right", "middle" or "none".
  int buttons = 0;     // Those held after it, as MouseEvent.buttons has them.
  int modifiers = 0;
  int clicks = 0;
};

struct WheelEvent {
  Point point;
  Point by;  // In pixels, to the right and down.
  int modifiers = 0;
};

// One finger.
struct TouchEvent {
  Point point;
  bool is_down = false;
  int modifiers = 0;
};

struct KeyEvent {
  Key key;
  bool is_down = false;
  int modifiers = 0;
};

// Text that comes all at once, as from an input method.
struct TextEvent {
  std::string text;
};

using InputEvent = std::variant<MouseEvent, WheelEvent, TouchEvent, KeyEvent, TextEvent>;

}  // namespace hag::protocol
