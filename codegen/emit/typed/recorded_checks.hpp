// Puts what a recording knows of its elements into the steps' options, for code that has no lock to hold it.
#pragma once

#include "runtime/ir/flow.hpp"

namespace hag::codegen {

// Whether the locator is a path or a selector, which says nothing of what its element is called.
bool is_nameless(const ir::LocatorTerm& locator);

// Adds `recorded` if of a locator and its best fallback only one has a name. The other must then find that.
void hold_to_recorded_name(ir::Act& act);

// The same for each step, and `said` with its sentence if a path or a selector could lead it astray.
ir::Recording with_checks_in_steps(ir::Recording recording);

// The operand with the best of its fallbacks, unless a fingerprint can do better.
ir::Term with_fallback(const ir::Act& act, size_t at);

}  // namespace hag::codegen
