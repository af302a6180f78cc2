// What may stand at a place in a script. The parser tells: it gets the text so far, and then a name.
#pragma once

#include "cli/lsp/outline.hpp"

namespace hag::cli::lsp {

enum class Wanted {
  nothing,  // In a comment or in quotes, or where a name is the writer's to choose.
  top_statement,
  statement,
  operand,
  sequel,  // What follows an operand.
  operand_or_sequel,
  type,
  role,
  state,
  own_state,  // One that `being` takes.
  option,
  field,  // After a dot.
};

struct Place {
  Wanted wanted = Wanted::nothing;
  std::vector<Declaration> variables;  // The nearest first, so that it hides others of its name.
  std::vector<std::string> options;
  const grammar::StepForm* step = nullptr;  // Of the statement.
  std::vector<std::string_view> leads;      // The step's words, such as `with`, that are yet to come.
};

// For a word that starts at the offset.
Place place_at(const grammar::Source& source, const Outline& outline, std::uint32_t offset);

}  // namespace hag::cli::lsp
