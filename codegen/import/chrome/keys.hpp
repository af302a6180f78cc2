// Turns the Recorder's keyDown and keyUp steps, which do not come in neat pairs, into key presses.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/ir/flow.hpp"

namespace hag::codegen::chrome {

// hag's name for one of Puppeteer's keys; nothing for one that cannot be pressed, such as "Dead".
std::optional<std::string> key_name(std::string key);

class Keyboard {
 public:
  // Each gives the step to take, if any. `stays_down` says that the mouse is used before the key comes up.
  std::optional<ir::Act> down(const std::string& key, bool stays_down);
  std::optional<ir::Act> up(const std::string& key);

  bool is_down(const std::string& key) const { return down_.contains(key); }

  // The modifiers that are held, for a step that uses them.
  std::vector<std::string> use_modifiers();

 private:
  std::set<std::string> down_;
  std::set<std::string> held_;  // By a `key down` step.
  std::vector<std::string> modifiers_;
  bool is_modifier_idle_ = false;  // Nothing has happened since one went down.
};

}  // namespace hag::codegen::chrome
