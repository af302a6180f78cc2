// Where a value shows up in a text, in any language.
#pragma once

#include <string>
#include <string_view>

namespace hag::interpreter {

// Whether `part` stands in `text`, in any case, without being cut out of a longer word or number.
bool has_words(std::string_view text, std::string_view part);

// `text` with a line break in place of each such place.
std::string without_words(std::string text, std::string_view part);

bool matches_in_any_case(const std::string& text, const std::string& wanted, bool in_part);

bool has_letter(const std::string& text);

// Whether a value is so short that a text could well have it by chance.
bool is_commonplace(std::string_view value);

}  // namespace hag::interpreter
