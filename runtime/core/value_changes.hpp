// Changed versions of a text, a list or an object, at a cost that does not grow with its size.
//
// A large value that others share is not copied. The new version notes the change, and makes it when it is
// first read. In a loop such as `xs = add(xs, x)` the old version is gone by then, so its memory is taken
// over.
#pragma once

#include <hag/value.hpp>

namespace hag {

// Each keeps the mark of a secret.
Value with_text(Value text, std::string added);
Value with_items(Value list, Value::List added);
// A name that comes again keeps its place and takes the later value.
Value with_fields(Value object, Value::Object added);
Value with_item_at(Value list, size_t place, Value item);
Value first_items(Value list, size_t count);

// The bytes of a text or the items of a list. Asking does not count as reading.
size_t stored_size(const Value& value);

}  // namespace hag
