// A US keyboard: the names of keys, and the events that pressing them sends.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/browser/input/delivery.hpp"

namespace hag::browser {

using protocol::Key;

// A name in any case ("Enter", "esc", "KeyA"), or one character.
Result<Key> key_named(std::string_view name);

// The keys of "Control+Shift+K", in order.
Result<std::vector<Key>> chord_named(std::string_view names);

// The character that pressing these keys types while `held` modifiers are down, if any. Enter types none.
std::string text_of_chord(const std::vector<Key>& keys, int held);

// These keep Context::input up to date, and add their calls to `calls`.
void send_key_down(Context& context, const protocol::Tab& tab, const Key& key, Calls& calls);
void send_key_up(Context& context, const protocol::Tab& tab, const Key& key, Calls& calls);

}  // namespace hag::browser
