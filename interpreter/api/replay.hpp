// Runs a recording as the script that `hag replay` makes of it, on a page of the caller's.
#pragma once

#include <hag/agent.hpp>

#include "runtime/agent/agent.hpp"
#include "runtime/core/tool.hpp"
#include "runtime/ir/flow.hpp"

namespace hag::library {

// What a recording may use besides the page.
struct ReplayMeans {
  const agent::Agent& agent;
  std::vector<Tool> tools;
  std::vector<std::string> allowed_hosts;
  std::vector<std::string> named_hosts;
};

Result<void> replay(Page& page, ir::Recording recording, const ReplayOptions& options, ReplayMeans means);

}  // namespace hag::library
