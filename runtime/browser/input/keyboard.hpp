// A US keyboard: the names of keys, and the events that pressing them sends.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/browser/input/delivery.hpp"

namespace hag::browser {

struct Key {
  std::string name;  // KeyboardEvent.key
  std::string code;
  int key_code = 0;
  std::string text;  // What it types, if anything.
  int modifier = 0;  // Its bit in the protocol's mask, if it is a modifier.
  int location = 0;
};

// A name in any case ("Enter", "esc", "KeyA"), or one character.
Result<Key> key_named(std::string_view name);

// The keys of "Control+Shift+K", in order.
Result<std::vector<Key>> chord_named(std::string_view names);

// These keep Context::input up to date, and add their calls to `calls`.
void send_key_down(Context& context, const cdp::Tab& tab, const Key& key, Calls& calls);
void send_key_up(Context& context, const cdp::Tab& tab, const Key& key, Calls& calls);

}  // namespace hag::browser
