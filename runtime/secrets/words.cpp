#include "runtime/secrets/words.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cctype>
#include <string>

#include "runtime/core/text.hpp"
#include "runtime/secrets/names.hpp"

namespace hag {
namespace {

// Whether a word whose last character is `edge` goes on with the next two: "12" does in "120" and "12.50".
bool word_goes_on(unsigned char edge, unsigned char next, unsigned char after) {
  const auto is_one_of = [&](std::string_view marks) {
    return marks.find(static_cast<char>(next)) != std::string_view::npos;
  };
  if (std::isalnum(edge) != 0 && std::isalnum(next) != 0) return true;
  if (std::isdigit(edge) != 0) return std::isdigit(after) != 0 && is_one_of(".,:/-");
  return std::isalpha(edge) != 0 && std::isalpha(after) != 0 && is_one_of(".@_-");
}

bool stands_alone(std::string_view text, size_t begin, size_t end) {
  const auto at = [&](size_t index) {
    return static_cast<unsigned char>(index < text.size() ? text[index] : ' ');
  };
  return !word_goes_on(at(begin), at(begin - 1), at(begin - 2)) &&
         !word_goes_on(at(end - 1), at(end), at(end + 1));
}

bool ends_in_secret_name(std::string_view text) {
  constexpr size_t longest_name = 48;
  static const RE2 name(secret_words(Suspicion::likely) +
                        R"(\pL*[^\pL\pN]{0,6}(?:(?:is|was|with|ist|est|es|è|é)[^\pL\pN]{1,4})?$)");
  text.remove_prefix(text.size() - std::min(text.size(), longest_name));
  return RE2::PartialMatch({text.data(), text.size()}, name);
}

}  // namespace

std::vector<std::pair<size_t, size_t>> copies_of_word(std::string_view text, std::string_view word,
                                                      Extent extent) {
  const std::string lowered = lower_ascii(text);
  const std::string wanted = lower_ascii(word);
  std::vector<std::pair<size_t, size_t>> found;
  if (wanted.empty()) return found;
  for (size_t at = lowered.find(wanted); at != std::string::npos; at = lowered.find(wanted, at + 1)) {
    const size_t end = at + wanted.size();
    if (stands_alone(text, at, end) && (extent == Extent::as_word || ends_in_secret_name(text.substr(0, at))))
      found.emplace_back(at, end);
  }
  return found;
}

}  // namespace hag
