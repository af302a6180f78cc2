// Makes raw events read like a script that a person wrote.
#pragma once

#include <string>
#include <vector>

#include "runtime/ir/flow.hpp"

namespace hag::codegen {

// Merges keystrokes and repeated changes, drops focus clicks and needless waits, and makes the first origin
// that is opened `param base`, unless there is one. Gives a line for each kind of step that it took out.
std::vector<std::string> tidy(ir::Recording& recording);

// The reason, and the first of the steps that it holds for.
std::string listed(const std::string& reason, std::vector<std::string> origins);

}  // namespace hag::codegen
