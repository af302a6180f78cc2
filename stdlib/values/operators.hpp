// What operators, fields and indexes do to values. Nothing converts silently.
#pragma once

#include <cmath>
#include <hag/error.hpp>
#include <hag/value.hpp>
#include <optional>

#include "grammar/syntax.hpp"

namespace hag {

// Any operator but `and` and `or`.
Result<Value> apply_operator(grammar::Operator op, Value left, const Value& right);

// As std::fmod, which is slow for whole numbers.
double remainder_of(double left, double right);

// The part of apply_operator() that is for two doubles, here so that it can be inlined. Null where it gives
// an error.
[[gnu::always_inline]] inline Value apply_to_doubles(grammar::Operator op, double left, double right) {
  const auto finite = [](double result) { return std::isfinite(result) ? Value(result) : Value(); };
  switch (op) {
    case grammar::Operator::equal:
      return left == right;
    case grammar::Operator::not_equal:
      return left != right;
    case grammar::Operator::less:
      return left < right;
    case grammar::Operator::less_or_equal:
      return left <= right;
    case grammar::Operator::greater:
      return left > right;
    case grammar::Operator::greater_or_equal:
      return left >= right;
    case grammar::Operator::add:
      return finite(left + right);
    case grammar::Operator::subtract:
      return finite(left - right);
    case grammar::Operator::multiply:
      return finite(left * right);
    case grammar::Operator::divide:
      return finite(left / right);
    case grammar::Operator::remainder:
      return finite(remainder_of(left, right));
    default:
      return {};
  }
}

// Of a number or a duration.
Value negated(const Value& amount);

// The one that a script writes so, if apply_operator() takes it.
std::optional<grammar::Operator> operator_spelt(std::string_view word);

// Whether the operator gives true or false.
inline bool is_comparison(grammar::Operator op) {
  return op >= grammar::Operator::equal && op <= grammar::Operator::matches;
}

Result<Value> field_of(const Value& object, const std::string& name);
Result<Value> item_of(const Value& container, const Value& index);

// The usage error "`subject` needs `wanted`, not …".
tl::unexpected<Error> wrong_type(std::string_view subject, std::string_view wanted, const Value& found);

}  // namespace hag
