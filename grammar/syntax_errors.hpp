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

// Throws unless the text is UTF-8.
void check_encoding(const Source& source);

}  // namespace hag::grammar
