// From a Recording to TypeScript for Playwright Test.
#pragma once

#include <hag/error.hpp>
#include <string>
#include <string_view>

#include "runtime/ir/flow.hpp"

namespace hag::codegen {

// Refuses, by name, what Playwright has no equivalent of.
Result<std::string> write_playwright(const ir::Recording& recording, std::string_view name);

}  // namespace hag::codegen
