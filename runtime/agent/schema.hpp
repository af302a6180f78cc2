// The types of AI steps' results, held as JSON Schema.
//
// An optional field is one that `required` leaves out. It may also be null, and is null when absent.
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>

namespace hag::agent {

// A usage error unless `schema` is a JSON Schema that conform() can apply.
Result<void> check_schema(const Value& schema);

// `value` with null for each absent optional field, or a failure that names the field that does not fit.
Result<Value> conform(const Value& value, const Value& schema);

// The part of `schema` that every provider can hold a model to: no references, every field required, and
// optional ones nullable. What is left out moves into descriptions, so conform() is still needed.
Value portable_schema(const Value& schema);

}  // namespace hag::agent
