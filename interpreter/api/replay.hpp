// Runs a recording that has no branches, loops or functions. The others need the interpreter.
#pragma once

#include <hag/agent.hpp>

#include "runtime/core/tool.hpp"
#include "runtime/ir/flow.hpp"

namespace hag::library {

Result<void> replay(const Agent& agent, Page& page, const ir::Recording& recording,
                    const ReplayOptions& options, const std::vector<Tool>& tools);

}  // namespace hag::library
