// Reads numbers as pages write them: "$1,299.50", "1.299,50 €", "−5 °C".
#pragma once

#include <optional>
#include <string_view>

namespace hag {

// Nothing unless the text has one number, written in full.
std::optional<double> number_in(std::string_view written);

}  // namespace hag
