#include "runtime/core/spellings.hpp"

#include <algorithm>

#include "runtime/core/text.hpp"

namespace hag {

std::string spelling_of(const Value& value) {
  if (value.is_long_integer()) return digits_of(value);
  return value.is(Value::Type::number) ? format_number(value.as_number()) : value.text_or_empty();
}

std::vector<std::string> spellings_in(const Value& value) {
  std::vector<std::string> all;
  const auto add = [&](const Value& part) { std::ranges::move(spellings_in(part), std::back_inserter(all)); };
  for (const Value& item : value.list_or_empty()) add(item);
  if (value.is(Value::Type::object)) {
    for (const auto& field : value.as_object()) add(field.second);
  }
  if (std::string own = spelling_of(value); !own.empty()) all.push_back(std::move(own));
  return all;
}

}  // namespace hag
