// Reads numbers as pages write them: "$1,299.50", "1.299,50 €", "−5 °C".
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace hag {

// The one number in the text. A failure's message is the reason why there is none, or more than one reading.
// `locale`, such as "de-CH", settles which mark is the decimal one; one that is not known is a usage error.
Result<Value> number_in(std::string_view written, std::string_view locale = "");

// False for a locale that is not known.
bool has_decimal_comma(std::string_view locale);

// The figures in the text, such as "1.299" and "1,299", whose one mark may be decimal or group thousands.
std::vector<std::string> two_way_figures(std::string_view text);

}  // namespace hag
