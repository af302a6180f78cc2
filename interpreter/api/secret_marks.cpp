#include <hag/builtins.hpp>
#include <hag/secret_marks.hpp>

#include "interpreter/eval/redactor.hpp"
#include "stdlib/values/values.hpp"

namespace hag {

SecretMarks::SecretMarks(Secrets secrets)
    : redactor_(std::make_shared<interpreter::Redactor>(std::move(secrets))) {}

Value SecretMarks::declared(const std::string& name, const std::string& text) const {
  return redactor_->declared(name, text);
}

Value SecretMarks::noticed(Value value) const {
  return redactor_->noticed_on_page(std::move(value));
}

Value SecretMarks::joined(const Value& pieces) const {
  std::string text;
  std::string visible;
  for (const Value& piece : pieces.as_list()) {
    text += text_form(piece);
    visible += piece.is_secret() ? shown(piece) : text_form(piece);
  }
  return text == visible ? Value(std::move(text)) : redactor_->joined(std::move(text), std::move(visible));
}

Result<Value> SecretMarks::sum(const Value& left, const Value& right) const {
  const Value whole = HAG_TRY(builtins::calculate(left, "+", right));
  return whole.is_secret() && whole.is(Value::Type::text) ? joined(Value::List{left, right}) : whole;
}

Result<Value> SecretMarks::js(Page& page, const Value& code, const Value::Object& bindings) const {
  Result<Value> result = page.js(HAG_TRY(builtins::as<std::string>(code)), bindings);
  if (!code.is_secret() && !holds_secret(bindings)) return noticed(HAG_TRY(std::move(result)));
  if (result) return redactor_->computed(std::move(*result));
  return result.error().kind == ErrorKind::failure ? failure("this script failed: ***") : result;
}

std::string SecretMarks::shown(const Value& value) const {
  return redactor_->shown(value);
}

Value SecretMarks::masked(const Value& value) const {
  return redactor_->masked(value);
}

}  // namespace hag
