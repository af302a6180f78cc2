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

}  // namespace hag
