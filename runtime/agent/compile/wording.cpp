#include "runtime/agent/compile/wording.hpp"

#include <re2/re2.h>

#include <cctype>

#include "runtime/core/text.hpp"

namespace hag::agent {
namespace {

// Whether a cut before text[at] parts a word, or a number such as "1.50".
bool cuts_through(std::string_view text, size_t at) {
  const auto is = [&](size_t index, int (*test)(int)) {
    return index < text.size() && test(static_cast<unsigned char>(text[index])) != 0;
  };
  const auto is_point = [&](size_t index) {
    return is(index - 1, isdigit) && is(index + 1, isdigit) && (text[index] == '.' || text[index] == ',');
  };
  return (is(at - 1, isalnum) && is(at, isalnum)) || is_point(at) || is_point(at - 1);
}

}  // namespace

std::vector<size_t> places_of(std::string_view text, std::string_view part) {
  std::vector<size_t> places;
  if (part.empty()) return places;
  for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) {
    if (!cuts_through(text, at) && !cuts_through(text, at + part.size())) places.push_back(at);
  }
  return places;
}

bool has_words(std::string_view text, std::string_view part) {
  return !places_of(lower_ascii(text), lower_ascii(part)).empty();
}

bool is_commonplace(std::string_view value) {
  static const RE2 common(R"((?is)[[:ascii:]]{0,2}|\d{3}|[^\pL\pN]*|the|and|for|all|yes|new|not|off)");
  return RE2::FullMatch({value.data(), value.size()}, common);
}

bool compares(std::string_view instruction) {
  static const RE2 words(
      R"((?i)\b(than|)"
      R"(at (least|most)|most|least|best|worst|cheap(er|est)|(dear|prici|low|high|larg|bigg|small|long|short|)"
      R"(old|new|young|lat|earli|near|clos|fast|slow|few|heavi|light)est|sum of|average of|except|excluding|)"
      R"(\d\S* or (more|less|fewer|higher|lower)|(start|begin|end)(s|n?ing)? with)\b|[<>≤≥] ?\W?\d|)"
      R"(\b(under|over|above|below|between|before|after|since|within|up to|top|exactly) \W{0,3}\d)");
  return RE2::PartialMatch({instruction.data(), instruction.size()}, words);
}

bool judges(std::string_view instruction) {
  static const RE2 words(
      R"((?i)\b(summari[sz]e|(a|short|brief|sentence|line) summary|sentiment|translated?|describe|classify|)"
      R"(categori[sz]e|explain|opinion|tone|paraphrase|own words)\b)");
  return RE2::PartialMatch({instruction.data(), instruction.size()}, words);
}

}  // namespace hag::agent
