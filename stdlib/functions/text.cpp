// Built-in functions on text, which count and convert whole characters.
#include <fmt/format.h>
#include <re2/re2.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <span>

#include "grammar/characters.hpp"
#include "runtime/core/patterns.hpp"
#include "runtime/core/spellings.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"
#include "stdlib/functions/functions.hpp"
#include "stdlib/values/values.hpp"

namespace hag::stdlib {
namespace {

utf8proc_int32_t code_of(std::string_view text) {
  return static_cast<utf8proc_int32_t>(grammar::first_character(text).code);
}

std::string encoded(utf8proc_int32_t code) {
  return grammar::encode_character(static_cast<char32_t>(code));
}

bool is_all_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

}  // namespace

Result<Value> string(const Call& call) {
  return text_form(call.arguments[0]);
}

Result<Value> trim(const Call& call) {
  return trimmed(call.arguments[0].as_text());
}

Result<Value> lower(const Call& call) {
  if (is_all_ascii(call.arguments[0].as_text())) return lower_ascii(call.arguments[0].as_text());
  static const RE2 final_sigma(R"((\pL)Σ(\PL|$))");
  std::string written = call.arguments[0].as_text();
  RE2::GlobalReplace(&written, final_sigma, R"(\1ς\2)");
  std::string result;
  for (const std::string_view character : code_points(written))
    result += encoded(utf8proc_tolower(code_of(character)));
  return result;
}

Result<Value> upper(const Call& call) {
  std::string result;
  for (const std::string_view character : code_points(call.arguments[0].as_text())) {
    // Folding spells out the small letters that have no single capital, such as ß and ﬁ.
    const utf8proc_int32_t code = code_of(character);
    std::array<utf8proc_int32_t, 4> letters = {code};
    const auto count =
        utf8proc_category(code) == UTF8PROC_CATEGORY_LL
            ? utf8proc_decompose_char(code, letters.data(), letters.size(), UTF8PROC_CASEFOLD, nullptr)
            : 1;
    for (const auto letter : std::span(letters).first(static_cast<size_t>(count)))
      result += encoded(utf8proc_toupper(letter));
  }
  return result;
}

Result<Value> split(const Call& call) {
  const std::string& text = call.arguments[0].as_text();
  if (text.empty() && call.arguments[1] == Value("")) return Value::List();
  Value::List pieces;
  bool has_rest = true;
  // An empty match separates only where there is text on both sides of it.
  const auto add_piece = [&](std::string_view before, Groups groups) {
    if (!groups[0].empty() || !before.empty()) {
      pieces.emplace_back(before);
      has_rest = groups[0].data() != text.data() + text.size();
    }
    return check_list_size(pieces.size());
  };
  const std::string_view rest =
      HAG_TRY(for_each_match(text, as_text_or_pattern(call.arguments[1]), add_piece));
  if (has_rest) pieces.emplace_back(rest);
  return pieces;
}

Result<Value> join(const Call& call) {
  const Value::List& items = call.arguments[0].as_list();
  std::string result;
  for (const Value& item : items) {
    if (&item != items.data()) result += call.arguments[1].text_or_empty();
    result += text_form(item);
    HAG_TRY(check_text_size(result.size()));
  }
  return result;
}

Result<Value> replace(const Call& call) {
  std::string result;
  const auto add_replacement = [&](std::string_view before, Groups groups) {
    result.append(before).append(with_groups(call.arguments[2].as_text(), groups));
    return check_text_size(result.size());
  };
  const std::string_view rest = HAG_TRY(
      for_each_match(call.arguments[0].as_text(), as_text_or_pattern(call.arguments[1]), add_replacement));
  return std::move(result.append(rest));
}

Result<Value> url_encode(const Call& call) {
  return net::percent_encode(spelling_of(call.arguments[0]));
}

Result<Value> capture(const Call& call) {
  const std::string& text = call.arguments[0].as_text();
  const auto expression = HAG_TRY(compile(call.arguments[1].as_pattern()));
  std::array<re2::StringPiece, 2> groups;
  const size_t wanted = expression->NumberOfCapturingGroups() > 0 ? 1 : 0;
  if (expression->Match(text, 0, text.size(), RE2::UNANCHORED, groups.data(), static_cast<int>(wanted) + 1))
    return std::string(groups.at(wanted).begin(), groups.at(wanted).end());
  return failure(
      fmt::format("{} does not match {}", describe(call.arguments[0]), describe(call.arguments[1])));
}

}  // namespace hag::stdlib
