// How long a secret must be before it is looked for in other texts, where a shorter one would turn up by
// chance. A secret that the user declares is masked whatever its length.
#pragma once

#include <string_view>

namespace hag {

// For one that hag has learnt or worked out, and for finding one in another case or spacing.
inline constexpr size_t shortest_secret = 4;
// For finding a typed password as a word, with nothing around it to say that it is one.
inline constexpr size_t shortest_word = 3;
// For finding one inside a longer word.
inline constexpr size_t shortest_distinctive_secret = 6;
// For an API key. A shorter one is a dummy, such as the "none" that local servers take.
inline constexpr size_t shortest_key = 8;
// For finding one in Base64.
inline constexpr size_t shortest_encoded_secret = 5;
// A part of a secret is found if it is three quarters of the whole, but that is held between these two.
inline constexpr size_t shortest_part = 12;
inline constexpr size_t sufficient_part = 16;
// A longer secret is found only whole.
inline constexpr size_t longest_secret_with_parts = 8192;

// Whether a password is short or one ordinary word, such as "admin", and so may stand in a text by chance.
bool is_plain_word(std::string_view password);
// The same, but for a word so long that a page is unlikely to have it by chance.
bool is_ordinary_text(std::string_view password);

}  // namespace hag
