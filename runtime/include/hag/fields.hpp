// Your own types as the results of `extract` and the arguments of actions.
//
//   struct Product {
//     std::string name;
//     std::optional<double> price;
//
//     static auto fields() {
//       return std::tuple(hag::field("name", &Product::name),
//                         hag::field("price", &Product::price, "In euros"));
//     }
//   };
//
// A field may be a bool, a number, a std::string, another such struct, or a std::optional or std::vector of
// one.
#pragma once

#include <cmath>
#include <hag/error.hpp>
#include <hag/value.hpp>
#include <limits>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

namespace hag {

namespace detail {

template <class Owner, class T>
struct Member {
  std::string name;
  T Owner::*pointer;
  std::string description;
};

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

}  // namespace detail

// The description is for the model.
template <class Owner, class T>
detail::Member<Owner, T> field(std::string name, T Owner::*member, std::string description = {}) {
  return {std::move(name), member, std::move(description)};
}

// The JSON Schema of T.
template <class T>
Value schema_of() {
  if constexpr (std::is_same_v<T, bool>) {
    return Value::Object{{"type", "boolean"}};
  } else if constexpr (std::is_arithmetic_v<T>) {
    return Value::Object{{"type", std::is_integral_v<T> ? "integer" : "number"}};
  } else if constexpr (std::is_same_v<T, std::string>) {
    return Value::Object{{"type", "string"}};
  } else if constexpr (detail::is_a<T, std::optional>) {
    return schema_of<typename T::value_type>();
  } else if constexpr (detail::is_a<T, std::vector>) {
    return Value::Object{{"type", "array"}, {"items", schema_of<typename T::value_type>()}};
  } else {
    Value::Object properties;
    Value::List required;
    [[maybe_unused]] const auto add = [&]<class Type>(const detail::Member<T, Type>& member) {
      Value schema = schema_of<Type>();
      if (!member.description.empty()) schema.edit_object().emplace_back("description", member.description);
      properties.emplace_back(member.name, std::move(schema));
      if (!detail::is_a<Type, std::optional>) required.emplace_back(member.name);
    };
    std::apply([&](const auto&... members) { (add(members), ...); }, T::fields());
    return Value::Object{{"type", "object"},
                         {"properties", properties},
                         {"required", required},
                         {"additionalProperties", false}};
  }
}

// `value` as a T, or a failure that names the part which does not fit.
template <class T>
Result<T> value_as(const Value& value, const std::string& name = "value") {
  const auto must_be = [&](const char* what) { return failure("`" + name + "` must be " + what); };
  if constexpr (std::is_same_v<T, bool>) {
    if (!value.is(Value::Type::boolean)) return must_be("true or false");
    return value.as_boolean();
  } else if constexpr (std::is_arithmetic_v<T>) {
    if (!value.is(Value::Type::number)) return must_be("a number");
    const double number = value.as_number();
    if constexpr (std::is_integral_v<T>) {
      const double end = std::ldexp(1.0, std::numeric_limits<T>::digits);
      if (number != std::trunc(number) || number >= end || number < (std::is_signed_v<T> ? -end : 0))
        return must_be("a whole number that its type can hold");
    }
    return static_cast<T>(number);
  } else if constexpr (std::is_same_v<T, std::string>) {
    if (!value.is(Value::Type::text)) return must_be("text");
    return value.as_text();
  } else if constexpr (detail::is_a<T, std::optional>) {
    if (value.is_null()) return T();
    return T(HAG_TRY(value_as<typename T::value_type>(value, name)));
  } else if constexpr (detail::is_a<T, std::vector>) {
    if (!value.is(Value::Type::list)) return must_be("a list");
    T items;
    for (const Value& item : value.as_list())
      items.push_back(
          HAG_TRY(value_as<typename T::value_type>(item, name + "[" + std::to_string(items.size()) + "]")));
    return items;
  } else {
    if (!value.is(Value::Type::object)) return must_be("an object");
    Result<T> made = T();
    [[maybe_unused]] const auto take = [&]<class Type>(const detail::Member<T, Type>& member) {
      if (!made) return;
      Result<Type> part = value_as<Type>(value[member.name], name + "." + member.name);
      if (part) {
        (*made).*member.pointer = std::move(*part);
      } else {
        made = tl::unexpected(std::move(part.error()));
      }
    };
    std::apply([&](const auto&... members) { (take(members), ...); }, T::fields());
    return made;
  }
}

}  // namespace hag
