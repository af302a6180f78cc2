// The commands that put a context's settings into force in one session.
#pragma once

#include "runtime/protocol/cdp/connection.hpp"

namespace hag::cdp {

struct Command {
  std::string_view method;
  Params params;
};

Call send_permission(Connection& connection, const BrowserContext& context, const Permission& permission);

// None for Setting::interception and Setting::prelude, which Targets sees to.
std::vector<Command> commands_for(Setting setting, const EmulationState& emulation);

}  // namespace hag::cdp
