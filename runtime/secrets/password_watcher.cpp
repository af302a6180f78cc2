#include "runtime/secrets/password_watcher.hpp"

#include "runtime/core/text.hpp"
#include "runtime/secrets/lengths.hpp"

namespace hag {

PasswordEntry PasswordWatcher::replace(std::string text) {
  finish();
  if (secrets_) secrets_->add("", text);
  return {text, std::move(text)};
}

PasswordEntry PasswordWatcher::append(std::string text, bool is_same_field) {
  if (!is_same_field) finish();
  const bool goes_on = !typed_.empty();
  typed_ += text;
  if (secrets_ && text.size() >= shortest_secret) secrets_->add("", typed_);
  return {std::move(text), typed_, goes_on};
}

std::optional<PasswordEntry> PasswordWatcher::erase_last(bool is_same_field) {
  if (!is_same_field) finish();
  if (typed_.empty()) return std::nullopt;
  typed_.resize(typed_.size() - code_points(typed_).back().size());
  return PasswordEntry{"", typed_, true};
}

void PasswordWatcher::finish() {
  if (secrets_) secrets_->add("", typed_);
  typed_.clear();
}

}  // namespace hag
