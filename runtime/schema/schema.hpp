// The types of AI steps' results, held as JSON Schema.
//
// An optional field is one that `required` leaves out. It may also be null, and is null when absent.
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>

namespace hag::schema {

// A usage error unless `schema` is a JSON Schema that conform() can apply.
Result<void> check_schema(const Value& schema);
// The part of that which a schema made by hag needs too.
Result<void> check_schema_size(const Value& schema);

// `value` with null for each absent optional field, or a failure that names the field that does not fit.
Result<Value> conform(const Value& value, const Value& schema);

// An object with these fields and no others. A name that ends in "?" is optional.
Value object_schema(const Value::Object& fields);

// A value of one of JSON Schema's plain types.
Value field_schema(std::string_view type, std::string_view description = {});

}  // namespace hag::schema
