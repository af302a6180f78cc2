// The data that scripts, steps, pages and models exchange: JSON's types, durations, patterns and locators.
#pragma once

#include <chrono>
#include <compare>
#include <hag/locator.hpp>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace hag {

using Duration = std::chrono::milliseconds;

// Copies share their lists and objects until one of them is changed.
class Value {
 public:
  using List = std::vector<Value>;
  using Object = std::vector<std::pair<std::string, Value>>;  // In the order written.
  enum class Type { null, boolean, number, text, duration, pattern, locator, list, object };

  // NOLINTBEGIN(google-explicit-constructor)
  Value() = default;
  Value(std::nullptr_t) {}
  Value(bool boolean) : data_(boolean) {}
  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  Value(Number number) : data_(static_cast<double>(number)) {
    if constexpr (std::is_integral_v<Number> && sizeof(Number) > 4) {
      if (is_long(as_number())) *this = from_digits(std::to_string(number));
    }
  }
  Value(std::string text) : data_(std::move(text)) {}
  Value(std::string_view text) : data_(std::string(text)) {}
  Value(const char* text) : data_(std::string(text)) {}
  Value(Duration duration) : data_(duration) {}
  Value(Pattern pattern) : data_(std::move(pattern)) {}
  Value(Locator locator) : data_(std::move(locator)) {}
  Value(List list);
  Value(Object object);
  // NOLINTEND(google-explicit-constructor)

  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  // A whole number, from decimal digits and perhaps a `-`. From 2^53 on, as with an id in JSON, it keeps
  // every digit when it is compared or written, and only as_number() rounds it.
  static Value from_digits(std::string_view digits);
  bool is_long_integer() const { return std::holds_alternative<LongInteger>(data_); }

  Type type() const { return is_long_integer() ? Type::number : static_cast<Type>(data_.index()); }
  bool is(Type wanted) const { return type() == wanted; }
  bool is_null() const { return is(Type::null); }

  // Each of these throws std::bad_variant_access on a value of another type.
  bool as_boolean() const { return std::get<bool>(data_); }
  double as_number() const {
    return is_long_integer() ? std::get<LongInteger>(data_).nearest : std::get<double>(data_);
  }
  const std::string& as_text() const { return std::get<std::string>(data_); }
  Duration as_duration() const { return std::get<Duration>(data_); }
  const Pattern& as_pattern() const { return std::get<Pattern>(data_); }
  const Locator& as_locator() const { return std::get<Locator>(data_); }
  const List& as_list() const { return *std::get<std::shared_ptr<List>>(data_); }
  const Object& as_object() const { return *std::get<std::shared_ptr<Object>>(data_); }
  std::string& edit_text() { return std::get<std::string>(data_); }
  List& edit_list();
  Object& edit_object();

  // An object's field, or nullptr if there is none or this is not an object.
  const Value* find(std::string_view field) const;
  // An object's field, or null.
  const Value& operator[](std::string_view field) const;

  // For data from outside: the content if the value has that type, else the fallback or nothing.
  bool is_true() const { return is(Type::boolean) && as_boolean(); }
  double number_or(double fallback) const { return is(Type::number) ? as_number() : fallback; }
  const std::string& text_or_empty() const;
  const List& list_or_empty() const;

  // For the runtime's own use: a secret shows as *** wherever the value is described.
  bool is_secret() const { return secret_; }
  void mark_secret() { secret_ = true; }

  // Compares content; secrecy does not count.
  bool operator==(const Value& other) const;

 private:
  struct LongInteger {
    double nearest;
    std::string digits;
    bool operator==(const LongInteger& other) const = default;
  };

  static constexpr bool is_long(double whole) { return whole >= 0x1p53 || whole <= -0x1p53; }
  friend std::string digits_of(const Value& number);

  std::variant<std::nullptr_t, bool, double, std::string, Duration, Pattern, Locator, std::shared_ptr<List>,
               std::shared_ptr<Object>, LongInteger>
      data_;
  bool secret_ = false;
};

// The value as a script would write it.
std::string to_string(const Value& value);

// Every digit of a whole number, with no exponent.
std::string digits_of(const Value& number);

// Orders two numbers, long integers exactly.
std::partial_ordering compare_numbers(const Value& one, const Value& other);

}  // namespace hag
