#include "codegen/emit/playwright/patterns.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "codegen/emit/playwright/printer.hpp"
#include "runtime/core/number_patterns.hpp"
#include "runtime/core/pattern_syntax.hpp"
#include "runtime/core/text.hpp"

namespace hag::codegen {
namespace {

// Without the flag u, JavaScript takes a character beyond U+FFFF for two, and knows no \p{…}.
bool needs_unicode_flag(const std::string& source) {
  static const RE2 part(R"((?:^|[^\\])(?:\\\\)*(?:\.|\[\^|\\[pPSWD]|\\u\{)|[\x{10000}-\x{10ffff}])");
  return RE2::PartialMatch(source, part);
}

// JavaScript ends a line at a carriage return too. And Playwright puts a pattern with the flag u into its
// selectors as it is, where a quote or ">>" would end it.
std::string spelt_out(const std::string& source, const std::string& flags) {
  static const RE2 piece(R"((\\.|(?s:.)))");
  const auto has = [&](char flag) { return flags.find(flag) != std::string::npos; };
  std::string spelt;
  bool is_in_class = false;
  re2::StringPiece rest(source);
  for (std::string one; RE2::Consume(&rest, piece, &one);) {
    if (one == "[" || one == "]") is_in_class = one == "[";
    if (has('u') && one.find_first_of("'\"`>") == 0) one = fmt::format("\\x{:02x}", static_cast<int>(one[0]));
    if (!is_in_class && one == "." && !has('s')) one = R"([^\n])";
    if (!is_in_class && one == "^" && has('m')) one = R"((?<![^\n]))";
    if (!is_in_class && one == "$" && has('m')) one = R"((?![^\n]))";
    spelt += one;
  }
  return spelt;
}

// Texts joined with +, each on a line of its own and ending after a `|` of the source.
std::string in_lines(std::string_view source) {
  constexpr size_t least_bytes = 70;
  std::vector<std::string> lines;
  while (!source.empty()) {
    const size_t end = std::min(source.find('|', least_bytes), source.size() - 1) + 1;
    lines.push_back(typescript_literal(source.substr(0, end)));
    source.remove_prefix(end);
  }
  return fmt::format("{}", fmt::join(lines, " +\n    "));
}

}  // namespace

std::string regexp_literal(const Pattern& pattern) {
  const Result<PatternSources> sources = translate(pattern);
  if (!sources) return "";
  const std::string flags = pattern.flags + (needs_unicode_flag(sources->javascript) ? "u" : "");
  const std::string source = spelt_out(sources->javascript, flags);
  if (source.empty() || std::ranges::any_of(code_points(source), is_invisible))
    return fmt::format("new RegExp({}, {})", typescript_literal(source), typescript_literal(flags));
  return fmt::format("/{}/{}", source, flags);
}

std::string number_patterns_literal() {
  std::string fields;
  for (const auto& [name, pattern] : number_patterns()) {
    fields += fmt::format("  {}: new RegExp({}, \"{}u\"),\n", name,
                          in_lines(translate(pattern).value().javascript), pattern.flags);
  }
  return "{\n" + fields + "}";
}

}  // namespace hag::codegen
