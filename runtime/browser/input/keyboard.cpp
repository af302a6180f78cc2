#include "runtime/browser/input/keyboard.hpp"

#include <fmt/format.h>

#include "runtime/core/text.hpp"

namespace hag::browser {
namespace {

using protocol::alt_bit;
using protocol::control_bit;
using protocol::meta_bit;
using protocol::shift_bit;

struct KeyCap {
  Key key;
  std::string shifted;
  std::vector<std::string> aliases;
};

std::vector<KeyCap> make_layout() {
  std::vector<KeyCap> caps = {
      {{"Alt", "AltLeft", 18, "", alt_bit, 1}, "", {"Option"}},
      {{"Control", "ControlLeft", 17, "", control_bit, 1}, "", {"Ctrl", "ControlOrMeta"}},
      {{"Meta", "MetaLeft", 91, "", meta_bit, 1}, "", {"Cmd", "Command"}},
      {{"Shift", "ShiftLeft", 16, "", shift_bit, 1}, ""},
      {{"Enter", "Enter", 13, "\r"}, "", {"Return", "NumpadEnter", "\n", "\r"}},
      {{" ", "Space", 32, " "}, "", {"Spacebar"}},
      {{"Escape", "Escape", 27}, "", {"Esc"}},
      {{"Delete", "Delete", 46}, "", {"Del"}},
      {{"ArrowLeft", "ArrowLeft", 37}, "", {"Left"}},
      {{"ArrowUp", "ArrowUp", 38}, "", {"Up"}},
      {{"ArrowRight", "ArrowRight", 39}, "", {"Right"}},
      {{"ArrowDown", "ArrowDown", 40}, "", {"Down"}},
  };
  const std::initializer_list<std::pair<const char*, int>> plain = {
      {"Backspace", 8}, {"Tab", 9},          {"Pause", 19},       {"CapsLock", 20},
      {"PageUp", 33},   {"PageDown", 34},    {"End", 35},         {"Home", 36},
      {"Insert", 45},   {"PrintScreen", 44}, {"ContextMenu", 93}, {"NumLock", 144},
  };
  for (const auto& [name, key_code] : plain) caps.push_back({{name, name, key_code}});
  for (int number = 1; number <= 12; ++number) {
    caps.push_back({{fmt::format("F{}", number), fmt::format("F{}", number), 111 + number}});
  }

  const auto add_character = [&](char lower, char upper, std::string code, int key_code) {
    caps.push_back(
        {{std::string(1, lower), std::move(code), key_code, std::string(1, lower)}, std::string(1, upper)});
  };
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    add_character(static_cast<char>(letter - 'A' + 'a'), letter, fmt::format("Key{}", letter), letter);
  }
  for (char digit = '0'; digit <= '9'; ++digit) {
    add_character(digit, ")!@#$%^&*("[digit - '0'], fmt::format("Digit{}", digit), digit);
  }
  const std::initializer_list<std::tuple<const char*, const char*, int>> marks = {
      {";:", "Semicolon", 186},    {"=+", "Equal", 187},       {",<", "Comma", 188},
      {"-_", "Minus", 189},        {".>", "Period", 190},      {"/?", "Slash", 191},
      {"`~", "Backquote", 192},    {"[{", "BracketLeft", 219}, {"\\|", "Backslash", 220},
      {"]}", "BracketRight", 221}, {"'\"", "Quote", 222},
  };
  for (const auto& [pair, code, key_code] : marks) add_character(pair[0], pair[1], code, key_code);
  return caps;
}

const std::vector<KeyCap>& layout() {
  static const std::vector<KeyCap> caps = make_layout();
  return caps;
}

// The key as the held modifiers change it. "Control+A" means the A key, whose `key` is "a" without Shift.
Key as_modified(Key key, int modifiers) {
  const auto cap = std::ranges::find(layout(), key.code, [](const KeyCap& one) { return one.key.code; });
  const bool is_shortcut = (modifiers & ~shift_bit) != 0;
  if (cap != layout().end() && !cap->shifted.empty()) {
    if ((modifiers & shift_bit) != 0) {
      key.name = key.text = cap->shifted;
    } else if (is_shortcut && key.code.starts_with("Key")) {
      key.name = cap->key.name;
    }
  }
  if (is_shortcut) key.text.clear();
  return key;
}

}  // namespace

Result<Key> key_named(std::string_view name) {
  const bool is_character = code_points(name).size() == 1;
  const auto is_called = [&](const std::string& other) {
    return is_character ? name == other
                        : name.size() == other.size() && lower_ascii(name) == lower_ascii(other);
  };
  for (const KeyCap& cap : layout()) {
    if (is_called(cap.key.name) || is_called(cap.key.code) || std::ranges::any_of(cap.aliases, is_called))
      return cap.key;
    if (is_character && name == cap.shifted)
      return Key{cap.shifted, cap.key.code, cap.key.key_code, cap.shifted};
  }
  if (is_character) return Key{.name = std::string(name), .text = std::string(name)};

  std::vector<std::string> names;
  for (const KeyCap& cap : layout()) names.push_back(cap.key.name);
  std::vector<std::string> hints = did_you_mean(name, names);
  if (hints.empty())
    hints.emplace_back("keys have names such as Enter, ArrowDown and Control+A; `type` enters text");
  return usage_error(fmt::format("there is no key {}", quote(name)), hints);
}

Result<std::vector<Key>> chord_named(std::string_view names) {
  std::vector<Key> keys;
  // A plus that starts a name is the key itself, as in "Control++".
  for (size_t plus = names.find('+', 1); plus != std::string_view::npos; plus = names.find('+', 1)) {
    keys.push_back(HAG_TRY(key_named(names.substr(0, plus))));
    names.remove_prefix(plus + 1);
  }
  keys.push_back(HAG_TRY(key_named(names)));
  return keys;
}

std::string text_of_chord(const std::vector<Key>& keys, int held) {
  for (const Key& key : keys) held |= key.modifier;
  const std::string text = as_modified(keys.back(), held).text;
  return text == "\r" ? "" : text;
}

void send_key_down(Context& context, const protocol::Tab& tab, const Key& key, Calls& calls) {
  const int modifiers = context.input.modifiers |= key.modifier;
  calls.push_back(
      context.driver().send_input(tab, protocol::KeyEvent{as_modified(key, modifiers), true, modifiers}));
}

void send_key_up(Context& context, const protocol::Tab& tab, const Key& key, Calls& calls) {
  const int modifiers = context.input.modifiers &= ~key.modifier;
  calls.push_back(
      context.driver().send_input(tab, protocol::KeyEvent{as_modified(key, modifiers), false, modifiers}));
}

}  // namespace hag::browser
