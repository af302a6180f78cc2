// The tools of a Model Context Protocol server.
#pragma once

#include <hag/error.hpp>
#include <hag/secrets.hpp>
#include <vector>

#include "runtime/core/deadline.hpp"
#include "runtime/core/tool.hpp"
#include "runtime/mcp/config.hpp"

namespace hag::mcp {

// Starts or reaches the server, and gives its tools, named `server.tool`; none if it is disabled.
// The server lives until the last copy of its tools is gone. They may be called from several threads.
// `secrets` is told the credentials in the config, and is masked out of every error.
//
// A call gives the tool's structured result if it has one, else its text, else the list of its content
// items (text as text; others as objects, such as {type: "image", mimeType, data}). An error that the tool
// reports is a `failure`. A server that dies, hangs or cannot be reached is `unavailable`.
Result<std::vector<Tool>> connect(const Config& config, const Secrets& secrets, const Deadline& deadline);

// For a caller with no limit of its own. The server's, for each request, comes long before this.
inline constexpr Duration longest_wait = std::chrono::hours(24);

// The same tool, with the size of each image, sound or binary file in place of its base64.
Tool for_a_model(Tool tool);

}  // namespace hag::mcp
