// The characters and words that UTF-8 text is made of.
#pragma once

#include <string>
#include <string_view>

namespace hag::grammar {

struct Character {
  char32_t code = 0;
  size_t size = 1;  // In bytes; 1 for a byte that is not UTF-8.
  bool is_valid = true;
};

// `text` must not be empty.
Character first_character(std::string_view text);

// The UTF-8 for a code point, or nothing if it is not one.
std::string encode_character(char32_t code);

// The letters, digits and underscores that `text` starts with; nothing if it starts with a digit.
std::string_view leading_word(std::string_view text);

}  // namespace hag::grammar
