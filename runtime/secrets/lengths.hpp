// How long a secret must be before it is looked for in other texts, where a shorter one would turn up by
// chance. A secret that the user declares is masked whatever its length.
#pragma once

#include <string_view>

namespace hag {

// For one that hag has learnt or worked out, and for finding one in another case or spacing.
inline constexpr size_t shortest_secret = 4;
// For finding one inside a longer word.
inline constexpr size_t shortest_distinctive_secret = 6;
// For an API key. A shorter one is a dummy, such as the "none" that local servers take.
inline constexpr size_t shortest_key = 8;

// Whether a password is short or one ordinary word, such as "admin", and so may stand in a text by chance.
bool is_plain_word(std::string_view password);

}  // namespace hag
