// Names from outside, such as those of tools and inventory items, as a script can write them.
#pragma once

#include <string>
#include <string_view>

namespace hag::interpreter {

// With `_` for each character that a word cannot have, and before a leading digit: get-sum is get_sum.
std::string as_word(std::string_view text);

// The same, with `_` after a reserved word.
std::string as_name(std::string_view text);

}  // namespace hag::interpreter
