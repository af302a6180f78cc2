#include "cli/lsp/positions.hpp"

#include <algorithm>

#include "grammar/characters.hpp"

namespace hag::cli::lsp {
namespace {

// An editor that sends a byte-order mark also counts it.
grammar::Span whole_line(const grammar::Source& source, int number) {
  const grammar::Span line = source.line(number);
  return {number == 1 ? 0 : line.begin, line.end};
}

// Steps over one character, and gives its code units.
int advance(const grammar::Source& source, std::uint32_t& offset) {
  const grammar::Character next = grammar::first_character(std::string_view(source.text()).substr(offset));
  offset += static_cast<std::uint32_t>(next.size);
  return next.code > 0xffff ? 2 : 1;
}

Value position_at(const grammar::Source& source, std::uint32_t offset) {
  const int number = source.position(offset).line;
  const grammar::Span line = whole_line(source, number);
  int units = 0;
  for (std::uint32_t at = line.begin; at < std::min(offset, line.end);) units += advance(source, at);
  return Value::Object{{"line", number - 1}, {"character", units}};
}

}  // namespace

Result<std::uint32_t> offset_at(const grammar::Source& source, const Value& position) {
  const double index = position["line"].number_or(-1);
  double units = position["character"].number_or(-1);
  if (index < 0 || units < 0) return usage_error("a position needs a `line` and a `character`, from 0");
  const auto end = static_cast<std::uint32_t>(source.text().size());
  if (index >= source.position(end).line) return end;
  const grammar::Span line = whole_line(source, static_cast<int>(index) + 1);
  std::uint32_t at = line.begin;
  while (at < line.end && units > 0) units -= advance(source, at);
  return at;
}

Value range_of(const grammar::Source& source, grammar::Span span) {
  return Value::Object{{"start", position_at(source, span.begin)}, {"end", position_at(source, span.end)}};
}

}  // namespace hag::cli::lsp
