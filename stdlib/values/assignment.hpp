// Giving a field or an item a new value.
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>
#include <span>

namespace hag {

// `whole[keys[0]][keys[1]]… = part`. The last key may name a new field. Copies of `whole` stay as they are,
// and so does `whole` after an error. The cost does not grow with its size.
Result<void> assign_part(Value& whole, std::span<const Value> keys, Value part);

}  // namespace hag
