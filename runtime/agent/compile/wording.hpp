// What an instruction's words say about whether code can stand in for it, and where a value shows up in text.
#pragma once

#include <string_view>
#include <vector>

namespace hag::agent {

// Where `part` stands in `text` without being cut out of a longer word or number. Case counts.
std::vector<size_t> places_of(std::string_view text, std::string_view part);

// The same, in any case.
bool has_words(std::string_view text, std::string_view part);

// Whether a value is so short or so common that a text could well have it by chance.
bool is_commonplace(std::string_view value);

// Whether the instruction picks by comparing ("under $50", "the cheapest") or works a value out. A reading
// can agree with such an answer on today's data and be wrong on tomorrow's.
bool compares(std::string_view instruction);

// Whether it asks for words or an opinion of the model's own.
bool judges(std::string_view instruction);

}  // namespace hag::agent
