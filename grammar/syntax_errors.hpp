// Puts into words why the text could not be read, and guesses what was meant.
#pragma once

#include <optional>

#include "grammar/match.hpp"
#include "grammar/parse.hpp"

namespace hag::grammar {

// What the parser has lately passed.
struct Trail {
  const Source& source;
  Suggest suggest;
  Span statement;
  Span variable;
  std::optional<Span> open_bracket;
};

SyntaxError unexpected_text(const Trail& trail, std::uint32_t at, std::string_view expected);
SyntaxError missing_operand(const Trail& trail, std::uint32_t at, const StepForm& form, const Slot& slot);
SyntaxError too_deep(std::uint32_t at);

inline constexpr size_t max_syntax_errors = 50;  // After which the reading stops.

// The end of the line on which a wrong statement ends, judged by indents and brackets. Nothing if in doubt.
std::optional<std::uint32_t> end_of_wrong_statement(const Source& source, std::uint32_t begin);

// Throws unless the text is UTF-8.
void check_encoding(const Source& source);

}  // namespace hag::grammar
