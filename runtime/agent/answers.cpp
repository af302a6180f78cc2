#include "runtime/agent/answers.hpp"

#include <algorithm>

#include "runtime/core/text.hpp"

namespace hag::agent {

Value with_blanks_as_null(Value answer, const Value& schema) {
  if (answer.is(Value::Type::list) && !schema["items"].is_null()) {
    for (Value& item : answer.edit_list()) item = with_blanks_as_null(std::move(item), schema["items"]);
  }
  if (!answer.is(Value::Type::object) || schema["properties"].is_null()) return answer;
  for (auto& [name, field] : answer.edit_object()) {
    const Value& type = schema["properties"][name];
    const bool is_optional =
        !type.is_null() && std::ranges::count(schema["required"].list_or_empty(), Value(name)) == 0;
    const bool is_blank = field.is(Value::Type::text) && trimmed(field.as_text()).empty();
    field = is_optional && is_blank ? Value() : with_blanks_as_null(std::move(field), type);
  }
  return answer;
}

}  // namespace hag::agent
