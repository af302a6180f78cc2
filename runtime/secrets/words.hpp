// Finds a password that is so short or so plain that other texts have its letters by chance.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

namespace hag {

// Where a text counts as a copy of a secret.
enum class Extent {
  anywhere,
  as_word,     // "Got admin.", but not "administrator" or "admin@shop.example".
  when_named,  // "PIN: 12", but not "room 12".
};

// The offsets at which `text` has `word` by itself, in any case. `extent` is one of the last two.
std::vector<std::pair<size_t, size_t>> copies_of_word(std::string_view text, std::string_view word,
                                                      Extent extent);

}  // namespace hag
