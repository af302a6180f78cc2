// hag gen --verify: runs a recording once, to learn what its elements are.
#pragma once

#include "cli/settings/command.hpp"
#include "codegen/readers.hpp"

namespace hag::cli {

// Gives each step that succeeds a lasting locator and a fingerprint, and reports on standard error.
// The result is the run's exit status.
Result<int> verify(codegen::Imported& imported, const Arguments& arguments);

}  // namespace hag::cli
