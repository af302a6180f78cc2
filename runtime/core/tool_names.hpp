// Finds a tool by the name that a caller gave.
#pragma once

#include <vector>

#include "runtime/core/tool.hpp"

namespace hag {

// A usage error, with the nearest name, if there is none.
Result<const Tool*> tool_named(const std::string& name, const std::vector<Tool>& tools);

}  // namespace hag
