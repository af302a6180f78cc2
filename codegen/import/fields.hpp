// The fields of a recording that a person may have edited: numbers and booleans as text, and the reverse.
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace hag::codegen {

// `file["steps"]`, or the file itself if it is a bare list.
const Value& steps_of(const Value& file, std::string_view field = "steps");

std::optional<std::string> scalar_text(const Value& value);

// Nothing unless the whole text is a number of less than a billion.
std::optional<double> plain_number(std::string_view text);

// The fallback is for a field that is missing, null or "".
Result<double> number_field(const Value& object, std::string_view name, double fallback);
Result<bool> flag_field(const Value& object, std::string_view name, bool fallback);

// With single spaces between its words, as hag reads a page's text.
std::string collapsed(std::string text);

// In lower case and with no spaces or dashes, so that "Mouse over" and "mouseOver" are the same.
std::string folded(std::string_view name);

}  // namespace hag::codegen
