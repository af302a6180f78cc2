#include "interpreter/lock/answers.hpp"

#include <algorithm>

#include "runtime/agent/answers.hpp"
#include "runtime/schema/schema.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {
namespace {

// The lists that a stale body would leave empty: the answer itself, and its required fields.
bool has_empty_list(const Value& value, const Value& schema) {
  if (value.is(Value::Type::list)) return value.as_list().empty();
  return std::ranges::any_of(schema["required"].list_or_empty(), [&](const Value& name) {
    return has_empty_list(value[name.text_or_empty()], schema["properties"][name.text_or_empty()]);
  });
}

// `fitted` has the content of `original` and perhaps more nulls; this gives it the same marks of secrecy.
Value with_marks_of(const Value& original, Value fitted) {
  if (fitted.is(Value::Type::object)) {
    for (auto& [name, field] : fitted.edit_object()) field = with_marks_of(original[name], std::move(field));
  } else if (fitted.is(Value::Type::list) && original.list_or_empty().size() == fitted.as_list().size()) {
    Value::List& items = fitted.edit_list();
    for (size_t at = 0; at < items.size(); ++at)
      items[at] = with_marks_of(original.as_list()[at], std::move(items[at]));
  }
  if (original.is_secret()) fitted.mark_secret();
  return fitted;
}

}  // namespace

Result<Value> fit_answer(const agent::Task& task, const Value& answer) {
  if (task.verb == agent::Task::Verb::perform) return Value();
  if (!task.type) return answer;
  const Result<Value> fitted = schema::conform(agent::with_blanks_as_null(answer, *task.type), *task.type);
  if (!fitted) {
    return failure("the body's value does not fit the type: " +
                   (holds_secret(answer) ? "***" : fitted.error().message));
  }
  if (!task.allows_empty && has_empty_list(*fitted, *task.type)) {
    return failure("the body gave an empty list", {"if that can be right, add: using {allow_empty: true}"});
  }
  return holds_secret(answer) ? with_marks_of(answer, *fitted) : *fitted;
}

}  // namespace hag::interpreter
