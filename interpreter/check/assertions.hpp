// Checks the calls of built-in functions that give true or fail, such as `looks_like`.
#pragma once

#include "interpreter/check/program.hpp"

namespace hag::interpreter {

void check_assertions(const Module& module, const stdlib::Library& library, Diagnostics& problems);

}  // namespace hag::interpreter
