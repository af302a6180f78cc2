// Finds what makes a correct script flaky or unsafe.
#pragma once

#include "grammar/warning.hpp"
#include "interpreter/check/program.hpp"

namespace hag::interpreter {

using grammar::Warning;

// For one module of a loaded program, in the order of the text. No message or hint holds a password.
std::vector<Warning> find_warnings(const Module& module, bool is_imported = false);

}  // namespace hag::interpreter
