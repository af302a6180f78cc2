#include "codegen/import/chrome/keys.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <utility>

#include "codegen/import/shorthand.hpp"
#include "runtime/browser/input/keyboard.hpp"

namespace hag::codegen::chrome {

using ir::Act;

std::optional<std::string> key_name(std::string key) {
  static const RE2 side("^(Shift|Control|Alt|Meta)(Left|Right)$");
  static const RE2 digit(R"(^Numpad(\d)$)");
  static const std::map<std::string, std::string> others = {
      {"NumpadAdd", "+"},     {"NumpadSubtract", "-"}, {"NumpadMultiply", "*"}, {"NumpadDivide", "/"},
      {"NumpadDecimal", "."}, {"NumpadEqual", "="},    {"OS", "Meta"}};
  RE2::Replace(&key, side, R"(\1)");
  RE2::Replace(&key, digit, R"(\1)");
  const auto other = others.find(key);
  const Result<browser::Key> known = browser::key_named(other != others.end() ? other->second : key);
  return known ? std::optional(known->name) : std::nullopt;
}

std::optional<Act> Keyboard::down(const std::string& key, bool stays_down) {
  const bool is_new = down_.insert(key).second;
  if (key == "Shift" || key == "Control" || key == "Alt" || key == "Meta") {
    if (is_new) modifiers_.push_back(key);
    is_modifier_idle_ = modifiers_.size() == 1 && (is_new || is_modifier_idle_);
    return std::nullopt;
  }
  const std::vector<std::string> modifiers = use_modifiers();
  if (stays_down && modifiers.empty()) {
    held_.insert(key);
    return Act{"key down", {literal(key)}};
  }
  // A character other than these is already what Shift made of it.
  static const RE2 shifted("[^a-z0-9 ]");
  std::string chord;
  for (const std::string& modifier : modifiers) chord += modifier + "+";
  if (chord == "Shift+" && RE2::FullMatch(key, shifted)) chord.clear();
  return Act{"press", {literal(chord + (key == " " && !chord.empty() ? "Space" : key))}};
}

std::optional<Act> Keyboard::up(const std::string& key) {
  down_.erase(key);
  if (held_.erase(key) > 0) return Act{"key up", {literal(key)}};
  if (std::erase(modifiers_, key) > 0 && std::exchange(is_modifier_idle_, false))
    return Act{"press", {literal(key)}};
  return std::nullopt;
}

std::vector<std::string> Keyboard::use_modifiers() {
  is_modifier_idle_ = false;
  return modifiers_;
}

}  // namespace hag::codegen::chrome
