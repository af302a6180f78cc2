// Turns the model's types into Values and back, by their lists of fields.
#pragma once

#include <cmath>

#include "interpreter/report/model.hpp"

namespace hag::report {

template <class T>
inline constexpr bool is_list = false;
template <class T>
inline constexpr bool is_list<std::vector<T>> = true;
template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

template <class T>
Value encode(const T& given) {
  if constexpr (std::is_same_v<T, Status>) {
    return name_of(given);
  } else if constexpr (is_optional<T>) {
    return given ? encode(*given) : Value();
  } else if constexpr (is_list<T>) {
    Value::List items;
    items.reserve(given.size());
    for (const auto& item : given) items.push_back(encode(item));
    return items;
  } else if constexpr (std::is_convertible_v<T, Value>) {
    return given;
  } else {
    Value::Object object;
    T::fields(given, [&](const char* name, const auto& field) {
      if (Value value = encode(field); !value.is_null()) object.emplace_back(name, std::move(value));
    });
    return object;
  }
}

// A field that is absent keeps its default, and one that is unknown is passed over. Gives the path to a value
// of the wrong type, such as "[3].status", if there is one.
template <class T>
std::optional<std::string> decode(const Value& value, T& made) {
  constexpr double largest_count = 1e14;
  std::optional<std::string> wrong;
  if constexpr (std::is_same_v<T, Value>) {
    made = value;
  } else if constexpr (std::is_same_v<T, Status>) {
    const std::optional<Status> status = status_named(value.text_or_empty());
    if (!status) return "";
    made = *status;
  } else if constexpr (std::is_same_v<T, std::string>) {
    if (!value.is(Value::Type::text)) return "";
    made = value.as_text();
  } else if constexpr (std::is_same_v<T, bool>) {
    if (!value.is(Value::Type::boolean)) return "";
    made = value.as_boolean();
  } else if constexpr (std::is_same_v<T, Count>) {
    if (!value.is(Value::Type::number) || std::abs(value.as_number()) > largest_count) return "";
    made = std::llround(value.as_number());
  } else if constexpr (is_optional<T>) {
    return decode(value, made.emplace());
  } else if constexpr (is_list<T>) {
    if (!value.is(Value::Type::list)) return "";
    for (const Value& item : value.as_list()) {
      if (const auto path = decode(item, made.emplace_back()))
        return "[" + std::to_string(made.size() - 1) + "]" + *path;
    }
  } else {
    if (!value.is(Value::Type::object)) return "";
    T::fields(made, [&](const char* name, auto& field) {
      if (wrong || value[name].is_null()) return;
      if (const auto path = decode(value[name], field)) wrong = std::string(".") + name + *path;
    });
  }
  return wrong;
}

}  // namespace hag::report
