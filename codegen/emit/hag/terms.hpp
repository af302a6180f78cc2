// Prints a Term as a .hag expression.
#pragma once

#include <string>

#include "runtime/ir/term.hpp"

namespace hag::codegen {

// With only the parentheses that it needs.
std::string hag_expression(const ir::Term& term);

// The same where the grammar wants a single term.
std::string hag_term(const ir::Term& term);

}  // namespace hag::codegen
