// Values as they would be typed, for finding them in a page's text.
#pragma once

#include <hag/value.hpp>
#include <string>
#include <vector>

namespace hag {

// A text or a number as it would be typed; "" for anything else.
std::string spelling_of(const Value& value);

// The texts and numbers anywhere in `value`.
std::vector<std::string> spellings_in(const Value& value);

// As to_string() for that many bytes, at a cost that does not grow with the rest of the value.
std::string start_of_source(const Value& value, size_t least_bytes);

}  // namespace hag
