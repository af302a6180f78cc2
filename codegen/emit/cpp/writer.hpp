// From a Recording to C++: a program, or tests for Catch2.
#pragma once

#include <hag/error.hpp>
#include <string>
#include <string_view>

#include "runtime/ir/flow.hpp"

namespace hag::codegen {

// Each refuses, by name, what C++ has no equivalent of.
Result<std::string> write_cpp(const ir::Recording& recording, std::string_view name);
Result<std::string> write_catch2(const ir::Recording& recording, std::string_view name);

}  // namespace hag::codegen
