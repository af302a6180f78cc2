// Looks inside a value at a cost that does not grow with its size. Value::find() is of this kind too.
#pragma once

#include <hag/value.hpp>

namespace hag {

// Equal for equal values, so the order of an object's fields does not count.
size_t hash_of(const Value& value);

bool has_equal_item(const Value& list, const Value& item);

// The list of the names of its fields.
Value names_of_fields(const Value& object);

// These two count code points.
size_t count_characters(const Value& text);
std::string_view characters_of(const Value& text, size_t first, size_t count);

}  // namespace hag
