#include "interpreter/eval/servers.hpp"

#include <fmt/format.h>

#include <set>

#include "interpreter/check/names.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/working_folder.hpp"
#include "runtime/mcp/client.hpp"

namespace hag::interpreter {
namespace {

// A tool whose name needs no change keeps it, whatever else the server offers.
std::vector<Tool> with_script_names(std::vector<Tool> tools, const std::string& server) {
  std::set<std::string> taken;
  for (const Tool& tool : tools) taken.insert(tool.name);
  for (Tool& tool : tools) {
    std::string name = server + "." + as_word(tool.name.substr(server.size() + 1));
    if (name == tool.name) continue;
    while (!taken.insert(name).second) name += '_';
    tool.name = std::move(name);
  }
  return tools;
}

}  // namespace

Result<Server> describe_server(const std::string& name, const Value& entry,
                               const std::filesystem::path& folder) {
  mcp::Config config = HAG_TRY(mcp::read_config(name, entry));
  config.name = as_name(name);
  std::string identity = config.name + dump_value(entry);
  if (config.kind == mcp::Config::Kind::stdio) {
    const std::filesystem::path base = absolute_path(folder / ".");
    if (config.command.find('/') != std::string::npos) config.command = base / config.command;
    config.working_folder = (base / config.working_folder).lexically_normal();
    identity += config.working_folder;
  }
  return Server{std::move(config), std::move(identity)};
}

Result<std::vector<Tool>> Servers::tools_of(const Server& server) {
  std::unique_lock lock(mutex_);
  Connection& connection = connections_[server.identity];
  lock.unlock();
  std::call_once(connection.tried, [&] {
    connection.tools = mcp::connect(server.config, secrets_, {mcp::longest_wait, cancellation_});
    if (connection.tools) connection.tools = with_script_names(*connection.tools, server.config.name);
  });
  return connection.tools;
}

}  // namespace hag::interpreter
