// The protocol's side of `hag mcp`: versions, requests and their cancellation.
#pragma once

#include <hag/error.hpp>

#include "cli/settings/command.hpp"

namespace hag::cli::mcp_server {

// Returns at the end of the input or on an interruption, once every browser has gone.
Result<void> serve(const Arguments& arguments);

}  // namespace hag::cli::mcp_server
