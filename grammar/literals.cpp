#include "grammar/literals.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "grammar/characters.hpp"
#include "grammar/match.hpp"
#include "grammar/parse.hpp"

namespace hag::grammar {
namespace {

size_t indent_of(std::string_view line) {
  return line.find_first_not_of(" \t");
}

}  // namespace

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (size_t end = 0; (end = text.find_first_of("\r\n")) != std::string_view::npos;) {
    lines.push_back(text.substr(0, end));
    text.remove_prefix(end + (text.substr(end, 2) == "\r\n" ? 2 : 1));
  }
  lines.push_back(text);
  return lines;
}

NumberLiteral decode_number(const Source& source, Span span) {
  const std::string_view text = source.slice(span);
  double number = 0;
  if (std::from_chars(text.begin(), text.end(), number).ec != std::errc()) {
    throw SyntaxError{"this number is out of range", span};
  }
  const bool is_long = number >= 0x1p53 && text.find_first_of(".eE") == std::string_view::npos;
  return {number, std::string(is_long ? text : "")};
}

std::optional<std::chrono::milliseconds> parse_duration(std::string_view text) {
  constexpr double a_year = 365 * 24 * 3600e3;
  double count = 0;
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), count, std::chars_format::fixed);
  const std::string_view unit(end, text.end());
  const double scale = unit == "ms" ? 1 : unit == "s" ? 1e3 : unit == "m" ? 60e3 : unit == "h" ? 3600e3 : 0;
  const bool in_range = count >= 0 && count * scale <= a_year;
  if (problem != std::errc() || scale == 0 || !in_range) return std::nullopt;
  return std::chrono::milliseconds(std::llround(count * scale));
}

std::string decode_escape(const Source& source, Span span) {
  const std::string_view name = source.slice(span).substr(1);
  if (name == "n") return "\n";
  if (name == "t") return "\t";
  if (name == "r") return "\r";
  if (name == "\"" || name == "\\" || name == "$") return std::string(name);
  if (name.starts_with("u{")) {
    std::uint32_t code = 0;
    const bool is_number = std::from_chars(name.begin() + 2, name.end(), code, 16).ec == std::errc();
    std::string character = is_number ? encode_character(code) : "";
    if (character.empty()) throw SyntaxError{fmt::format("`\\{}` is not a character", name), span};
    return character;
  }
  if (!name.empty()) {
    const std::string_view rest = std::string_view(source.text()).substr(span.begin + 1);
    span.end = span.begin + 1 + static_cast<std::uint32_t>(first_character(rest).size);
  }
  throw SyntaxError{fmt::format("unknown escape `{}`", source.slice(span)),
                    span,
                    {R"(the escapes are \" \\ \n \r \t \${ and \u{e9}; text in 'single quotes' has none)"}};
}

std::string decode_long_text(std::string_view inside) {
  constexpr size_t blank = std::string_view::npos;
  std::vector<std::string_view> lines = lines_of(inside);
  if (lines.size() == 1) return std::string(inside);
  if (indent_of(lines.back()) == blank) lines.pop_back();

  // The first line starts after the quotes, so it has no indent of its own.
  size_t common = blank;
  for (size_t at = 1; at < lines.size(); ++at) common = std::min(common, indent_of(lines[at]));
  for (size_t at = 1; at < lines.size(); ++at) lines[at].remove_prefix(std::min(common, lines[at].size()));
  if (indent_of(lines.front()) == blank) lines.erase(lines.begin());
  return fmt::format("{}", fmt::join(lines, "\n"));
}

}  // namespace hag::grammar
