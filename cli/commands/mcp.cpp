// hag mcp: the server that coding agents start.
#include "cli/mcp/server.hpp"
#include "cli/scripts/scripts.hpp"
#include "cli/settings/command.hpp"

namespace hag::cli {
namespace {

int serve_an_agent(const Arguments& arguments) {
  // A mistake in the file is told by each tool, since the agent can mend that while the server runs.
  Arguments flags_alone = arguments;
  flags_alone.flags.erase("--project");
  const Result<void> served = read_settings(flags_alone, {}).and_then([&](const Settings& /*settings*/) {
    return mcp_server::serve(arguments);
  });
  return served ? 0 : report(served.error());
}

}  // namespace

Command mcp_command() {
  std::vector<Flag> flags = {
      {"--param", "NAME=VALUE", "Give a param its value"},
      {"--no-start", "", "Use the application that is running, and start none"},
  };
  std::ranges::move(settings_flags(), std::back_inserter(flags));
  return {.name = "mcp",
          .summary = "Serve a coding agent, with the Model Context Protocol on standard input and output",
          .example = "hag mcp --base-url http://localhost:8080",
          .flags = std::move(flags),
          .run = serve_an_agent};
}

}  // namespace hag::cli
