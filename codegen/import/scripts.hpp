// What can be told of a recording's JavaScript from its text.
#pragma once

#include <string>

namespace hag::codegen {

// Without white space around it, a `return` before it or a `;` after it.
std::string bare_expression(std::string code);

// Whether it is surely a boolean.
bool is_comparison(const std::string& code);

}  // namespace hag::codegen
