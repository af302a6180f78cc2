// Built-in functions on lists and objects.
#include <algorithm>
#include <cmath>

#include "interpreter/operators.hpp"
#include "interpreter/values.hpp"
#include "stdlib/functions.hpp"

namespace hag::stdlib {

using interpreter::wrong_type;

Result<Value> len(const Call& call) {
  const Value& value = call.arguments[0];
  if (value.is(Value::Type::list)) return value.as_list().size();
  if (value.is(Value::Type::object)) return value.as_object().size();
  return std::ranges::count_if(value.as_text(), [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
}

Result<Value> keys(const Call& call) {
  Value::List names;
  for (const auto& field : call.arguments[0].as_object()) names.emplace_back(field.first);
  return names;
}

Result<Value> append(const Call& call) {
  Value& list = call.arguments[0];
  HAG_TRY(interpreter::check_list_size(list.as_list().size() + 1));
  list.edit_list().push_back(std::move(call.arguments[1]));
  return std::move(list);
}

Result<Value> pluck(const Call& call) {
  Value::List fields;
  for (const Value& item : call.arguments[0].as_list())
    fields.push_back(HAG_TRY(interpreter::field_of(item, call.arguments[1].as_text())));
  return fields;
}

Result<Value> sort(const Call& call) {
  const Value& field = call.arguments[1];
  std::vector<std::pair<Value, const Value*>> ranked;
  for (const Value& item : call.arguments[0].as_list()) {
    Value key = field.is_null() ? item : HAG_TRY(interpreter::field_of(item, field.as_text()));
    if (call.arguments[0].is_secret()) key.mark_secret();
    if (!key.is(Value::Type::number) && !key.is(Value::Type::text) && !key.is(Value::Type::duration)) {
      return wrong_type("`sort`", "numbers, texts, durations, or the name of a field that has them", key);
    }
    if (!ranked.empty() && key.type() != ranked[0].first.type())
      return wrong_type("`sort`", "items of one type", key);
    ranked.emplace_back(std::move(key), &item);
  }
  std::ranges::stable_sort(ranked, [](const auto& one, const auto& other) {
    const Value& a = one.first;
    const Value& b = other.first;
    return a.is(Value::Type::number) ? a.as_number() < b.as_number()
           : a.is(Value::Type::text) ? a.as_text() < b.as_text()
                                     : a.as_duration() < b.as_duration();
  });
  Value::List sorted;
  sorted.reserve(ranked.size());
  for (const auto& entry : ranked) sorted.push_back(*entry.second);
  return sorted;
}

Result<Value> sum(const Call& call) {
  double total = 0;
  for (Value item : call.arguments[0].as_list()) {
    if (call.arguments[0].is_secret()) item.mark_secret();
    if (!item.is(Value::Type::number)) return wrong_type("`sum`", "numbers", item);
    total += item.as_number();
  }
  if (!std::isfinite(total)) return failure("the result is too large for a number");
  return total;
}

Result<Value> range(const Call& call) {
  const bool has_start = !call.arguments[1].is_null();
  const double start = has_start ? call.arguments[0].as_number() : 0;
  const double end = call.arguments[has_start ? 1 : 0].as_number();
  const double step = call.arguments[2].number_or(1);
  if (step == 0) return usage_error("the step of `range` cannot be 0");
  const auto count = static_cast<size_t>(std::clamp(std::ceil((end - start) / step), 0.0, 1e18));
  HAG_TRY(interpreter::check_list_size(count));
  Value::List numbers;
  numbers.reserve(count);
  for (size_t at = 0; at < count; ++at) numbers.emplace_back(start + static_cast<double>(at) * step);
  return numbers;
}

}  // namespace hag::stdlib
