// Finds what is wrong with a file without running it.
#pragma once

#include "interpreter/check/program.hpp"

namespace hag::interpreter {

// The module's imports must have been taken in.
void check_module(Module& module, const stdlib::Library& library, Diagnostics& problems);

}  // namespace hag::interpreter
