// How to reach an MCP server, as one entry of the usual `mcpServers` setting says it.
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace hag::mcp {

struct Config {
  enum class Kind { stdio, http, sse, websocket };
  using Pairs = std::vector<std::pair<std::string, std::string>>;

  std::string name;
  Kind kind = Kind::stdio;

  std::string command;
  std::vector<std::string> arguments;
  Pairs
      environment;  // Besides HOME, PATH and a few more. Our other variables, keys among them, are kept back.
  std::string working_folder;

  std::string url;
  Pairs headers;

  std::optional<std::vector<std::string>> included_tools;
  std::vector<std::string> excluded_tools;
  Duration timeout = std::chrono::seconds(60);  // For each request.
  bool is_disabled = false;
};

// Starts nothing. Errors are `usage`.
Result<Config> read_config(const std::string& name, const Value& entry);

// The keys that an entry may have.
const std::vector<std::string>& config_keys();

}  // namespace hag::mcp
