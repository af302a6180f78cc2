// Prints a Recording as a .hag script. It chooses the words and the lines, and the grammar lays them out.
#pragma once

#include <hag/error.hpp>
#include <string>

#include "runtime/ir/flow.hpp"

namespace hag::codegen {

// A whole script.
Result<std::string> write_hag(const ir::Recording& recording);

// Statements alone, a line each, as for the body of an AI step.
std::string hag_statements(const ir::Flow& flow);

}  // namespace hag::codegen
