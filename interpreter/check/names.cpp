#include "interpreter/check/names.hpp"

#include "grammar/characters.hpp"
#include "grammar/vocabulary.hpp"
#include "runtime/core/text.hpp"

namespace hag::interpreter {

std::string as_word(std::string_view text) {
  std::string word;
  for (const std::string_view character : code_points(text)) {
    const std::string inside_a_word = "_" + std::string(character);
    word += grammar::leading_word(inside_a_word) == inside_a_word ? character : "_";
  }
  return grammar::leading_word(word).empty() ? "_" + word : word;
}

std::string as_name(std::string_view text) {
  const std::string word = as_word(text);
  return grammar::is_reserved(word) ? word + "_" : word;
}

}  // namespace hag::interpreter
