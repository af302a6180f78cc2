// Built-in functions on lists and objects.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "runtime/core/value_changes.hpp"
#include "runtime/core/value_index.hpp"
#include "stdlib/functions/functions.hpp"
#include "stdlib/values/operators.hpp"
#include "stdlib/values/values.hpp"

namespace hag::stdlib {

namespace {

struct Ranked {
  Value key;
  const Value* item;
};

// Each item with what it is ordered by.
Result<std::vector<Ranked>> ranked(const Value& list, const Value& field, std::string_view subject) {
  std::vector<Ranked> items;
  for (const Value& item : list.as_list()) {
    Value key = field.is_null() ? item : HAG_TRY(field_of(item, field.as_text()));
    if (list.is_secret()) key.mark_secret();
    if (!key.is(Value::Type::number) && !key.is(Value::Type::text) && !key.is(Value::Type::duration)) {
      return wrong_type(subject, "numbers, texts, durations, or the name of a field that has them", key);
    }
    if (!items.empty() && key.type() != items[0].key.type())
      return wrong_type(subject, "items of one type", key);
    items.push_back({std::move(key), &item});
  }
  return items;
}

bool comes_before(const Ranked& one, const Ranked& other) {
  const Value& a = one.key;
  const Value& b = other.key;
  return a.is(Value::Type::number) ? std::is_lt(compare_numbers(a, b))
         : a.is(Value::Type::text) ? a.as_text() < b.as_text()
                                   : a.as_duration() < b.as_duration();
}

Result<Value> extreme(const Call& call, std::string_view subject, bool is_greatest) {
  const bool has_list = call.arguments[0].is(Value::Type::list);
  const Value list = has_list ? call.arguments[0] : Value(call.arguments);
  const Value field = has_list ? call.arguments[1] : Value();
  if (!field.is_null() && !field.is(Value::Type::text))
    return wrong_type(subject, "the name of a field", field);
  const std::vector<Ranked> items = HAG_TRY(ranked(list, field, subject));
  if (items.empty()) return failure(fmt::format("an empty list has no {}", subject));
  return *(is_greatest ? std::ranges::max_element(items, comes_before)
                       : std::ranges::min_element(items, comes_before))
              ->item;
}

}  // namespace

Result<Value> len(const Call& call) {
  const Value& value = call.arguments[0];
  if (value.is(Value::Type::list)) return stored_size(value);
  if (value.is(Value::Type::object)) return value.as_object().size();
  return count_characters(value);
}

Result<Value> keys(const Call& call) {
  return names_of_fields(call.arguments[0]);
}

Result<Value> append(const Call& call) {
  Value& list = call.arguments[0];
  HAG_TRY(check_list_size(stored_size(list) + 1));
  Value::List added;
  added.push_back(std::move(call.arguments[1]));
  return with_items(std::move(list), std::move(added));
}

Result<Value> pluck(const Call& call) {
  Value::List fields;
  for (const Value& item : call.arguments[0].as_list())
    fields.push_back(HAG_TRY(field_of(item, call.arguments[1].as_text())));
  return fields;
}

Result<Value> flatten(const Call& call) {
  Value::List items;
  for (const Value& part : call.arguments[0].as_list()) {
    if (!part.is(Value::Type::list)) return wrong_type("`flatten`", "a list as each item", part);
    HAG_TRY(check_list_size(items.size() + part.as_list().size()));
    for (const Value& item : part.as_list()) {
      items.push_back(item);
      if (part.is_secret()) items.back().mark_secret();
    }
  }
  return items;
}

Result<Value> sort(const Call& call) {
  std::vector<Ranked> items = HAG_TRY(ranked(call.arguments[0], call.arguments[1], "`sort`"));
  std::ranges::stable_sort(items, comes_before);
  Value::List sorted;
  sorted.reserve(items.size());
  for (const Ranked& entry : items) sorted.push_back(*entry.item);
  return sorted;
}

Result<Value> min(const Call& call) {
  return extreme(call, "`min`", false);
}

Result<Value> max(const Call& call) {
  return extreme(call, "`max`", true);
}

Result<Value> unique(const Call& call) {
  const Value& field = call.arguments[1];
  std::unordered_map<size_t, Value::List> seen;
  Value::List kept;
  for (const Value& item : call.arguments[0].as_list()) {
    Value key = field.is_null() ? item : HAG_TRY(field_of(item, field.as_text()));
    HAG_TRY(check_depth(key));
    Value::List& alike = seen[hash_of(key)];
    if (std::ranges::find(alike, key) != alike.end()) continue;
    alike.push_back(std::move(key));
    kept.push_back(item);
  }
  return kept;
}

Result<Value> slice(const Call& call) {
  const Value& whole = call.arguments[0];
  const auto size = whole.is(Value::Type::list) ? std::ssize(whole.as_list())
                                                : static_cast<std::ptrdiff_t>(count_characters(whole));
  const auto position = [&](const Value& given) -> Result<std::ptrdiff_t> {
    const int at = HAG_TRY(whole_number(given, "`slice`", -1'000'000'000, 1'000'000'000));
    return std::clamp<std::ptrdiff_t>(at < 0 ? size + at : at, 0, size);
  };
  const std::ptrdiff_t begin = HAG_TRY(position(call.arguments[1]));
  const std::ptrdiff_t last = call.arguments[2].is_null() ? size : HAG_TRY(position(call.arguments[2]));
  const std::ptrdiff_t end = std::max(begin, last);
  const auto count = static_cast<size_t>(end - begin);
  if (whole.is(Value::Type::text)) return characters_of(whole, static_cast<size_t>(begin), count);
  if (begin == 0) return first_items(whole, count);
  return Value::List(whole.as_list().begin() + begin, whole.as_list().begin() + end);
}

Result<Value> reverse(const Call& call) {
  return Value::List(call.arguments[0].as_list().rbegin(), call.arguments[0].as_list().rend());
}

Result<Value> sum(const Call& call) {
  Value total = 0;
  for (Value item : call.arguments[0].as_list()) {
    if (call.arguments[0].is_secret()) item.mark_secret();
    if (!item.is(Value::Type::number)) return wrong_type("`sum`", "numbers", item);
    total = HAG_TRY(apply_operator(grammar::Operator::add, std::move(total), item));
  }
  return total;
}

Result<Value> range(const Call& call) {
  const bool has_start = !call.arguments[1].is_null();
  const double start = has_start ? call.arguments[0].as_number() : 0;
  const double end = call.arguments[has_start ? 1 : 0].as_number();
  const double step = call.arguments[2].number_or(1);
  if (step == 0) return usage_error("the step of `range` cannot be 0");
  if (std::ranges::any_of(call.arguments, &Value::is_long_integer))
    return failure("`range` takes numbers below 2^53",
                   {"add the start afterwards, as in: range(10) map id + it"});
  const auto count = static_cast<size_t>(std::clamp(std::ceil((end - start) / step), 0.0, 1e18));
  HAG_TRY(check_list_size(count));
  Value::List numbers;
  numbers.reserve(count);
  for (size_t at = 0; at < count; ++at) numbers.emplace_back(start + static_cast<double>(at) * step);
  return numbers;
}

}  // namespace hag::stdlib
