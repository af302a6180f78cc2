#include "runtime/browser/context/bindings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/core/json.hpp"
#include "runtime/core/patterns.hpp"
#include "runtime/core/text.hpp"

namespace hag::browser {
namespace {

// As JSON, but a long integer is a BigInt, since a number would round it.
std::string as_javascript(const Value& value) {
  if (value.is_long_integer()) return digits_of(value) + "n";
  std::string items;
  for (const Value& item : value.list_or_empty()) items += as_javascript(item) + ",";
  if (!value.is(Value::Type::object))
    return value.is(Value::Type::list) ? "[" + items + "]" : dump_value(value);
  for (const auto& [name, field] : value.as_object())
    items += fmt::format("[{}]:{},", dump_value(name), as_javascript(field));
  return "{" + items + "}";
}

}  // namespace

Result<void> check_variable_name(const std::string& name) {
  if (HAG_TRY(has_match(name, Pattern{R"(^[\p{L}_$][\p{L}\p{N}_$]*$)", ""}))) return {};
  return usage_error(quote(name) + " cannot be the name of a JavaScript variable");
}

bool holds_locator(const Value& value) {
  if (!value.is(Value::Type::object))
    return value.is(Value::Type::locator) || std::ranges::any_of(value.list_or_empty(), holds_locator);
  return std::ranges::any_of(value.as_object(), holds_locator, &Value::Object::value_type::second);
}

std::string declaration_of(const std::string& name, const Value& value) {
  return fmt::format("let {} = {};", name, as_javascript(value));
}

}  // namespace hag::browser
