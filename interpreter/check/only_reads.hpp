// Whether code can be run again with no trace of the first time.
#pragma once

#include "interpreter/check/program.hpp"

namespace hag::interpreter {

// It takes no step, runs no JavaScript and changes nothing outside itself, and nor do the functions it calls.
bool only_reads(const grammar::Expression& code, const Module& module, const stdlib::Library& library);

}  // namespace hag::interpreter
