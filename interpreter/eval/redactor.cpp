#include "interpreter/eval/redactor.hpp"

#include "runtime/secrets/secrets.hpp"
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
  if (value.is(Value::Type::list)) {
    for (Value& item : value.edit_list()) item = noticed(std::move(item));
  } else if (value.is(Value::Type::object)) {
    for (auto& field : value.edit_object()) field.second = noticed(std::move(field.second));
  } else if (value.is(Value::Type::text) && !value.is_secret()) {
    std::string shown = secrets_.mask(value.as_text());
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
  if (value.is_secret() || value.is(Value::Type::text) || value.is(Value::Type::locator)) return shown(value);
  Value copy = value;
  if (copy.is(Value::Type::list)) {
    for (Value& item : copy.edit_list()) item = masked(item);
  } else if (copy.is(Value::Type::object)) {
    for (auto& field : copy.edit_object()) field = {secrets_.mask(field.first), masked(field.second)};
  }
  return copy;
}

}  // namespace hag::interpreter
