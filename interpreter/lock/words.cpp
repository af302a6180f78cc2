#include "interpreter/lock/words.hpp"

#include <re2/re2.h>

#include <cctype>

namespace hag::interpreter {
namespace {

// Scripts that put no spaces between words have no edges to look for.
std::string words_pattern(std::string_view part) {
  const auto is_digit = [](char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; };
  const auto is_letter = [](char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; };
  const char* before = is_digit(part.front())    ? R"((^|[^[:alnum:].,]|(?:^|\D)[.,]))"
                       : is_letter(part.front()) ? "(^|[^[:alnum:]])"
                                                 : "()";
  const char* after = is_digit(part.back())    ? R"(($|[^[:alnum:].,]|[.,](?:$|\D)))"
                      : is_letter(part.back()) ? "($|[^[:alnum:]])"
                                               : "()";
  return std::string("(?i)") + before + RE2::QuoteMeta(std::string(part)) + after;
}

}  // namespace

bool has_words(std::string_view text, std::string_view part) {
  return !part.empty() && RE2::PartialMatch(std::string(text), RE2(words_pattern(part), RE2::Quiet));
}

std::string without_words(std::string text, std::string_view part) {
  if (!part.empty()) RE2::GlobalReplace(&text, RE2(words_pattern(part), RE2::Quiet), "\\1\n\\2");
  return text;
}

bool matches_in_any_case(const std::string& text, const std::string& wanted, bool in_part) {
  const RE2 pattern("(?i)" + RE2::QuoteMeta(wanted), RE2::Quiet);
  return in_part ? RE2::PartialMatch(text, pattern) : RE2::FullMatch(text, pattern);
}

bool has_letter(const std::string& text) {
  static const RE2 letter(R"(\pL)");
  return RE2::PartialMatch(text, letter);
}

bool is_commonplace(std::string_view value) {
  static const RE2 common(R"((?s)[[:ascii:]]{0,3}|[^\pL\pN]*)");
  return RE2::FullMatch({value.data(), value.size()}, common);
}

}  // namespace hag::interpreter
