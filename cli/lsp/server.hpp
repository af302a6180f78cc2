// The Language Server Protocol: the order of a session, and which feature answers each message.
#pragma once

#include <hag/error.hpp>

#include "cli/settings/command.hpp"

namespace hag::cli::lsp {

// Fails unless the editor asks for `shutdown` before it leaves.
Result<void> serve(const Arguments& arguments);

}  // namespace hag::cli::lsp
