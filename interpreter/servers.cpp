#include "interpreter/servers.hpp"

#include <fmt/format.h>

#include <set>

#include "interpreter/names.hpp"
#include "runtime/core/json.hpp"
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

Value without_base64(Value value) {
  if (value.is(Value::Type::list)) {
    for (Value& item : value.edit_list()) item = without_base64(std::move(item));
  } else if (value.is(Value::Type::object)) {
    const bool is_media = value.find("mimeType") != nullptr && value.find("type") != nullptr;
    const bool is_resource = value.find("uri") != nullptr;
    for (auto& [name, field] : value.edit_object()) {
      const bool is_binary = (is_media && name == "data") || (is_resource && name == "blob");
      field = is_binary ? fmt::format("(about {} bytes, not shown)", field.text_or_empty().size() * 3 / 4)
                        : without_base64(std::move(field));
    }
  }
  return value;
}

}  // namespace

Result<Server> describe_server(const std::string& name, const Value& entry,
                               const std::filesystem::path& folder) {
  mcp::Config config = HAG_TRY(mcp::read_config(name, entry));
  config.name = as_name(name);
  std::string identity = config.name + dump_value(entry);
  if (config.kind == mcp::Config::Kind::stdio) {
    std::error_code ignored;
    const std::filesystem::path base = std::filesystem::absolute(folder / ".", ignored);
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
    // The server's own limit holds for each request.
    connection.tools = mcp::connect(server.config, secrets_, {std::chrono::hours(24), cancellation_});
    if (connection.tools) connection.tools = with_script_names(*connection.tools, server.config.name);
  });
  return connection.tools;
}

Tool for_a_model(Tool tool) {
  tool.call = [call = std::move(tool.call)](const Value& arguments, const Deadline& deadline) {
    return call(arguments, deadline).map(without_base64);
  };
  return tool;
}

}  // namespace hag::interpreter
