// What the language says about values: their names, their limits and how they read as text.
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>
#include <span>
#include <string>

namespace hag {

inline constexpr size_t max_list_items = 10'000'000;
inline constexpr int max_value_depth = 500;

Result<void> check_list_size(size_t items);
Result<void> check_depth(const Value& value);

// As in "a number", or "text or a list".
std::string type_name(Value::Type type);
std::string type_names(std::span<const Value::Type> types);

// The value as a script would write it, cut short for a message.
std::string describe(const Value& value);

// As in `the number 3`.
std::string describe_typed(const Value& value);

// The value as it is joined into text. Secrets inside a list or an object become ***.
std::string text_form(const Value& value);

bool holds_secret(const Value& value);

// A value that is text or a pattern.
Text as_text_or_pattern(const Value& value);

}  // namespace hag
