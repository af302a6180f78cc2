// A script's number, for programs: a double, except that a whole number from 2^53 on keeps every digit.
#pragma once

#include <cmath>
#include <compare>
#include <hag/value.hpp>
#include <memory>
#include <type_traits>

namespace hag {

class Number {
 public:
  Number() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  Number(double number) : nearest_(number) {}
  operator Value() const { return digits_ ? *digits_ : Value(nearest_); }
  // NOLINTEND(google-explicit-constructor)

  // Throws std::bad_variant_access on a value of another type.
  static Number of(const Value& number);

  template <class To, class = std::enable_if_t<std::is_arithmetic_v<To>>>
  explicit operator To() const {
    return static_cast<To>(nearest_);
  }

  friend Number operator+(const Number& a, const Number& b) {
    return a.with('+', b, a.nearest_ + b.nearest_);
  }
  friend Number operator-(const Number& a, const Number& b) {
    return a.with('-', b, a.nearest_ - b.nearest_);
  }
  friend Number operator*(const Number& a, const Number& b) {
    return a.with('*', b, a.nearest_ * b.nearest_);
  }
  friend Number operator/(const Number& a, const Number& b) {
    return a.with('/', b, a.nearest_ / b.nearest_);
  }
  friend Number fmod(const Number& a, const Number& b) {
    return a.with('%', b, std::fmod(a.nearest_, b.nearest_));
  }
  Number operator-() const { return *this * -1; }

  friend std::partial_ordering operator<=>(const Number& a, const Number& b) {
    return a.digits_ || b.digits_ ? compare_numbers(a, b) : a.nearest_ <=> b.nearest_;
  }
  friend bool operator==(const Number& a, const Number& b) { return std::is_eq(a <=> b); }

 private:
  Number with(char op, const Number& other, double nearest) const {
    return digits_ || other.digits_ ? exactly_with(op, other, nearest) : nearest;
  }
  Number exactly_with(char op, const Number& other, double nearest) const;

  double nearest_ = 0;
  std::shared_ptr<const Value> digits_;  // Only for a long integer.
};

}  // namespace hag
