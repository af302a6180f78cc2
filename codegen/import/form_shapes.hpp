// Tells a password by its place in a form, where the name of its field does not give it away.
#pragma once

#include <set>

#include "runtime/ir/flow.hpp"

namespace hag::codegen {

// The steps that fill the field after the user's in a form for signing in, or two fields in a row with the
// same made-up word.
std::set<const ir::Statement*> passwords_by_shape(const ir::Flow& flow);

}  // namespace hag::codegen
