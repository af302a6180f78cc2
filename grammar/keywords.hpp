// The words of the language other than steps and roles, with what editors tell of each.
#pragma once

#include <span>
#include <string_view>

namespace hag::grammar {

struct Keyword {
  enum class Kind {
    declaration,  // Starts a statement at the top level.
    statement,    // Starts one anywhere.
    action,       // Starts an operand, which may also be a statement.
    operand,      // Starts an operand.
    constant,     // Is one.
    sequel,       // Follows an operand or a block.
    state,
    type,
  };

  Kind kind;
  std::string_view words;  // One, or several with a space or a dot between them.
  std::string_view usage;
  std::string_view summary;
};

std::span<const Keyword> keywords();

// Null if there is none.
const Keyword* find_keyword(std::string_view words);

}  // namespace hag::grammar
