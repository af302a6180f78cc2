#include "runtime/secrets/password_watcher.hpp"

#include "runtime/core/text.hpp"

namespace hag {

PasswordEntry PasswordWatcher::replace(std::string text) {
  finish();
  return {text, std::move(text)};
}

PasswordEntry PasswordWatcher::append(std::string text, bool is_same_field) {
  if (!is_same_field) finish();
  const bool goes_on = !typed_.empty();
  typed_ += text;
  return {std::move(text), typed_, goes_on};
}

std::optional<PasswordEntry> PasswordWatcher::erase_last(bool is_same_field) {
  if (!is_same_field) finish();
  if (typed_.empty()) return std::nullopt;
  typed_.resize(typed_.size() - code_points(typed_).back().size());
  return PasswordEntry{"", typed_, true};
}

}  // namespace hag
