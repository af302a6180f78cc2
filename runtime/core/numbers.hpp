// Reads numbers as pages write them: "$1,299.50", "1.299,50 €", "−5 °C".
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>
#include <string_view>

namespace hag {

// The one number in the text. A failure's message is the reason why there is none, or more than one reading.
// `locale`, such as "de-CH", settles which mark is the decimal one; one that is not known is a usage error.
Result<Value> number_in(std::string_view written, std::string_view locale = "");

}  // namespace hag
