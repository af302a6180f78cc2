// What operators, fields and indexes do to values. Nothing converts silently.
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>
#include <optional>

#include "grammar/syntax.hpp"

namespace hag {

// Any operator but `and` and `or`. Text or a list on the left of `+` is extended rather than copied.
Result<Value> apply_operator(grammar::Operator op, Value left, const Value& right);

// Of a number or a duration.
Value negated(const Value& amount);

// The one that a script writes so, if apply_operator() takes it.
std::optional<grammar::Operator> operator_spelt(std::string_view word);

// Whether the operator gives true or false.
bool is_comparison(grammar::Operator op);

Result<Value> field_of(const Value& object, const std::string& name);
Result<Value> item_of(const Value& container, const Value& index);

// The usage error "`subject` needs `wanted`, not …".
tl::unexpected<Error> wrong_type(std::string_view subject, std::string_view wanted, const Value& found);

}  // namespace hag
