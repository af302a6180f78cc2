#include "interpreter/api/toolbox.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "runtime/browser/context/context.hpp"
#include "runtime/core/text.hpp"
#include "runtime/mcp/client.hpp"
#include "runtime/schema/schema.hpp"

namespace hag::library {
namespace {

Result<void> check_name(std::string_view what, const std::string& name) {
  static const RE2 word("[A-Za-z_][A-Za-z0-9_]{0,63}");
  if (RE2::FullMatch(name, word)) return {};
  return usage_error(fmt::format("{} cannot be the name of {}", quote(name), what),
                     {"use letters, digits and _, and do not begin with a digit"});
}

Tool reported(Tool tool, Page& page) {
  tool.call = [&page, name = tool.name, call = std::move(tool.call)](const Value& arguments,
                                                                     const Deadline& deadline) {
    const auto start = Clock::now();
    browser::Context& context = page.context();
    Result<Value> result =
        call(arguments, deadline).map_error([&](Error error) { return context.masked(std::move(error)); });
    context.emit(StepFinished{fmt::format("{}({})", name, to_string(arguments)),
                              {},
                              elapsed_since(start),
                              result ? std::nullopt : std::optional(result.error())});
    return result;
  };
  return tool;
}

}  // namespace

Result<void> Toolbox::add_action(llm::ToolSpec spec, Agent::Action action) {
  const std::string name = spec.name;
  HAG_TRY(check_name("an action", name));
  if (spec.parameters.is_null()) spec.parameters = schema::object_schema({});
  HAG_TRY(schema::check_schema(spec.parameters));
  if (spec.parameters["type"] != "object" || !action)
    return usage_error(
        fmt::format("the action `{}` needs a function, and an object for its parameters", name));
  const std::lock_guard lock(mutex_);
  if (actions_.try_emplace(name, std::pair(std::move(spec), std::move(action))).second) return {};
  return usage_error(fmt::format("there is an action `{}` already", name));
}

Result<void> Toolbox::connect(const std::string& name, const Value& settings, const Secrets& secrets) {
  HAG_TRY(check_name("an MCP server", name));
  const mcp::Config config = HAG_TRY(mcp::read_config(name, settings));
  std::vector<Tool> tools = HAG_TRY(mcp::connect(config, secrets, {mcp::longest_wait, {}}));
  const std::lock_guard lock(mutex_);
  if (servers_.try_emplace(name, std::move(tools)).second) return {};
  return usage_error(fmt::format("the MCP server `{}` is connected already", name), {"disconnect it first"});
}

bool Toolbox::disconnect(const std::string& name) {
  std::unique_lock lock(mutex_);
  const auto server = servers_.extract(name);
  lock.unlock();  // Stopping it takes a moment.
  return !server.empty();
}

std::vector<McpServer> Toolbox::servers() const {
  const std::lock_guard lock(mutex_);
  std::vector<McpServer> listed;
  for (const auto& [name, tools] : servers_) {
    listed.push_back({name});
    for (const Tool& tool : tools)
      listed.back().tools.push_back({tool.name, tool.description, tool.parameters});
  }
  return listed;
}

std::vector<Tool> Toolbox::tools_for(Page& page) const {
  const std::lock_guard lock(mutex_);
  std::vector<Tool> all;
  for (const auto& [name, action] : actions_) {
    const auto call = [&page, own = action](const Value& arguments, const Deadline&) -> Result<Value> {
      return own.second(page, HAG_TRY(schema::conform(arguments, own.first.parameters)));
    };
    all.push_back(reported({name, action.first.description, action.first.parameters, call}, page));
  }
  for (const auto& [name, tools] : servers_) {
    for (const Tool& tool : tools) all.push_back(reported(tool, page));
  }
  return all;
}

}  // namespace hag::library
