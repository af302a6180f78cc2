#include "runtime/secrets/password_watcher.hpp"

#include <algorithm>

#include "runtime/core/text.hpp"

namespace hag {

PasswordEntry PasswordWatcher::replace(std::string text) {
  const bool is_box = count_code_points(text) == 1;
  const std::string before = is_box ? boxes_ : "";
  finish();
  typed_ = text;
  was_filled_ = true;
  if (is_box) boxes_ = before + text;
  return {std::move(text), typed_, false, before + typed_, before};
}

PasswordEntry PasswordWatcher::append(std::string text, Aim aim) {
  follow(aim);
  const std::string before = typed_;
  typed_ += text;
  return {std::move(text), typed_, !before.empty(), typed_, before};
}

std::optional<PasswordEntry> PasswordWatcher::erase_last(Aim aim) {
  follow(aim);
  if (typed_.empty()) return std::nullopt;
  const std::string before = typed_;
  typed_.resize(typed_.size() - code_points(typed_).back().size());
  return PasswordEntry{"", typed_, true, typed_, before};
}

void PasswordWatcher::finish() {
  if (!typed_.empty()) finished_.insert(typed_);
  typed_.clear();
  boxes_.clear();
  was_filled_ = false;
}

void PasswordWatcher::follow(Aim aim) {
  if (aim == Aim::other_field || (aim == Aim::moved_focus && was_filled_)) finish();
}

std::set<std::string> PasswordWatcher::entered() const {
  std::set<std::string> all = finished_;
  if (!typed_.empty()) all.insert(typed_);
  return all;
}

bool PasswordWatcher::has_entered(const std::string& text) const {
  return std::ranges::any_of(
      entered(), [&](const std::string& password) { return password.find(text) != std::string::npos; });
}

}  // namespace hag
