// Built-in functions on text, which count and convert whole characters.
#include <fmt/format.h>
#include <re2/re2.h>
#include <utf8proc.h>

#include <array>
#include <hag/text.hpp>
#include <span>

#include "grammar/characters.hpp"
#include "interpreter/patterns.hpp"
#include "interpreter/values.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"
#include "stdlib/functions.hpp"

namespace hag::stdlib {
namespace {

using Groups = std::span<const re2::StringPiece>;

utf8proc_int32_t code_of(std::string_view text) {
  return static_cast<utf8proc_int32_t>(grammar::first_character(text).code);
}

std::string encoded(utf8proc_int32_t code) {
  return grammar::encode_character(static_cast<char32_t>(code));
}

// Calls `visit(text before the match, groups)` for each match, and gives the text after the last.
template <class Visit>
Result<std::string_view> for_each_match(std::string_view text, const Value& wanted, Visit visit) {
  const RE2* pattern =
      wanted.is(Value::Type::pattern) ? HAG_TRY(interpreter::compile(wanted.as_pattern())) : nullptr;
  std::vector<re2::StringPiece> groups(
      pattern != nullptr ? static_cast<size_t>(pattern->NumberOfCapturingGroups()) + 1 : 1);
  size_t done = 0;
  for (size_t from = 0; from <= text.size();) {
    if (pattern != nullptr) {
      if (!pattern->Match({text.data(), text.size()}, from, text.size(), RE2::UNANCHORED, groups.data(),
                          static_cast<int>(groups.size()))) {
        break;
      }
    } else {
      const size_t found = text.find(wanted.as_text(), from);
      if (found == std::string_view::npos) break;
      groups[0] = {text.data() + found, wanted.as_text().size()};
    }
    const auto begin = static_cast<size_t>(groups[0].data() - text.data());
    HAG_TRY(visit(text.substr(done, begin - done), Groups(groups)));
    from = done = begin + groups[0].size();
    if (groups[0].empty()) from += from < text.size() ? grammar::first_character(text.substr(from)).size : 1;
  }
  return text.substr(done);
}

}  // namespace

Result<Value> string(const Call& call) {
  return interpreter::text_form(call.arguments[0]);
}

Result<Value> trim(const Call& call) {
  return trimmed(call.arguments[0].as_text());
}

Result<Value> lower(const Call& call) {
  return hag::lower(call.arguments[0].as_text());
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
    return interpreter::check_list_size(pieces.size());
  };
  const std::string_view rest = HAG_TRY(for_each_match(text, call.arguments[1], add_piece));
  if (has_rest) pieces.emplace_back(rest);
  return pieces;
}

Result<Value> join(const Call& call) {
  const Value::List& items = call.arguments[0].as_list();
  std::string result;
  for (const Value& item : items) {
    if (&item != items.data()) result += call.arguments[1].text_or_empty();
    result += interpreter::text_form(item);
    HAG_TRY(interpreter::check_text_size(result.size()));
  }
  return result;
}

Result<Value> replace(const Call& call) {
  const std::string& replacement = call.arguments[2].as_text();
  std::string result;
  const auto add_replacement = [&](std::string_view before, Groups groups) {
    result += before;
    for (size_t at = 0; at < replacement.size(); ++at) {
      const auto group = static_cast<size_t>(replacement[at + 1] - '0');
      if (replacement[at] == '$' && group >= 1 && group <= 9 && group < groups.size()) {
        result.append(groups[group].begin(), groups[group].end());
        ++at;
      } else {
        result += replacement[at];
      }
    }
    return interpreter::check_text_size(result.size());
  };
  const std::string_view rest =
      HAG_TRY(for_each_match(call.arguments[0].as_text(), call.arguments[1], add_replacement));
  return std::move(result.append(rest));
}

Result<Value> url_encode(const Call& call) {
  const Value& given = call.arguments[0];
  return net::percent_encode(given.is(Value::Type::number) ? format_number(given.as_number())
                                                           : given.as_text());
}

Result<Value> capture(const Call& call) {
  const std::string& text = call.arguments[0].as_text();
  const RE2* pattern = HAG_TRY(interpreter::compile(call.arguments[1].as_pattern()));
  std::array<re2::StringPiece, 2> groups;
  const int wanted = pattern->NumberOfCapturingGroups() > 0 ? 1 : 0;
  if (!pattern->Match(text, 0, text.size(), RE2::UNANCHORED, groups.data(), wanted + 1)) {
    return failure(fmt::format("{} does not match {}", interpreter::describe(call.arguments[0]),
                               interpreter::describe(call.arguments[1])));
  }
  const re2::StringPiece found = groups.at(static_cast<size_t>(wanted));
  return std::string(found.begin(), found.end());
}

}  // namespace hag::stdlib
