#include "interpreter/eval/redactor.hpp"

#include <algorithm>

#include "runtime/secrets/field_names.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {
namespace {

// Longer text with a secret in it shows as *** whole.
constexpr size_t longest_partly_shown_text = 16384;

}  // namespace

Value Redactor::declared(const std::string& name, const std::string& text) {
  has_secrets_ = true;
  secrets_.add(name, text);
  Value value(text);
  value.mark_secret();
  return value;
}

Value Redactor::computed(Value value) {
  hide_texts_in(value, secrets_);
  value.mark_secret();
  return value;
}

Value Redactor::joined(std::string text, std::string shown) {
  if (text.size() <= longest_partly_shown_text) {
    const std::lock_guard lock(mutex_);
    partly_shown_.insert({text, std::move(shown)});
  }
  Value value(std::move(text));
  value.mark_secret();
  return value;
}

Value Redactor::noticed(Value value) {
  if (!has_secrets_) return value;
  return with_marks(std::move(value), mask_declared);
}

Value Redactor::noticed_on_page(Value value) {
  if (!has_anything_to_hide(secrets_)) return value;
  value = with_marks(std::move(value), mask_distinctive);
  if (!has_secrets_ && holds_secret(value)) has_secrets_ = true;
  if (!has_read_password_ && holds_password(value)) has_read_password_ = true;
  return value;
}

// In a text or a number that has no mark.
bool Redactor::holds_password(const Value& value) const {
  const auto holds = [this](const Value& part) { return holds_password(part); };
  if (value.is(Value::Type::list)) return std::ranges::any_of(value.as_list(), holds);
  if (value.is(Value::Type::object)) {
    return std::ranges::any_of(value.as_object(),
                               [&](const auto& field) { return holds(field.first) || holds(field.second); });
  }
  if (value.is_secret() || !(value.is(Value::Type::text) || value.is(Value::Type::number))) return false;
  const std::string text = text_form(value);
  return secrets_.mask(text) != mask_distinctive(secrets_, text);
}

bool Redactor::may_hold_echo(const Value& value) const {
  return has_read_password_ && holds_password(value);
}

bool Redactor::would_leak(const Value& value) {
  return has_secrets_ && (holds_secret(noticed(value)) || has_secret_name(secrets_, value));
}

Value Redactor::with_marks(Value value, std::string (*mask)(const Secrets&, std::string_view)) {
  if (value.is(Value::Type::list)) {
    for (Value& item : value.edit_list()) item = with_marks(std::move(item), mask);
  } else if (value.is(Value::Type::object)) {
    for (auto& field : value.edit_object()) field.second = with_marks(std::move(field.second), mask);
  } else if (value.is(Value::Type::text) && !value.is_secret()) {
    std::string shown = mask(secrets_, value.as_text());
    if (shown != value.as_text()) return joined(value.as_text(), std::move(shown));
  }
  return value;
}

std::string Redactor::shown(const Value& value) const {
  if (!value.is_secret()) return secrets_.mask(text_form(value));
  if (!value.is(Value::Type::text)) return "***";
  const std::lock_guard lock(mutex_);
  const auto found = partly_shown_.find(value.as_text());
  return found != partly_shown_.end() ? secrets_.mask(found->second) : "***";
}

Value Redactor::masked(const Value& value) const {
  if (value.is_secret() || value.is(Value::Type::locator)) return shown(value);
  const bool has_parts = value.is(Value::Type::list) || value.is(Value::Type::object);
  if (!has_parts && may_hold_echo(value)) return shown(value);
  // A password that the script made up is its own to hand out.
  if (value.is(Value::Type::text)) return mask_declared(secrets_, value.as_text());
  Value copy = value;
  if (copy.is(Value::Type::list)) {
    for (Value& item : copy.edit_list()) item = masked(item);
  } else if (copy.is(Value::Type::object)) {
    for (auto& field : copy.edit_object()) field = {secrets_.mask(field.first), masked(field.second)};
  }
  return copy;
}

}  // namespace hag::interpreter
