// Makes raw events read like a script that a person wrote.
#pragma once

#include <string>
#include <vector>

#include "runtime/ir/flow.hpp"

namespace hag::codegen {

enum class Tidying {
  faithful,  // Only where the page surely sees the same.
  live,  // For a person who watches the script grow: also clicks before typing, and values that are replaced.
};

// Merges keystrokes, drops needless steps, and makes the first origin that is opened `param base`, unless
// there is one. Gives a line for each kind of step that it took out.
std::vector<std::string> tidy(ir::Recording& recording, Tidying tidying = Tidying::faithful);

// The reason, and the first of the steps that it holds for.
std::string listed(const std::string& reason, std::vector<std::string> origins);

}  // namespace hag::codegen
