// A run's MCP servers. Each starts when it is first wanted, and stops when this is destroyed.
#pragma once

#include <filesystem>
#include <hag/secrets.hpp>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "runtime/core/tool.hpp"
#include "runtime/mcp/client.hpp"

namespace hag::interpreter {

// An `mcp` block, or an entry of `mcpServers`.
struct Server {
  mcp::Config config;    // Its name is one that a script can write.
  std::string identity;  // Servers that are described alike are one.
};

// Starts nothing. The server's paths are relative to `folder`.
Result<Server> describe_server(const std::string& name, const Value& entry,
                               const std::filesystem::path& folder);

// May be used from several threads.
class Servers {
 public:
  Servers(std::vector<Server> configured, Secrets secrets, Cancellation cancellation)
      : configured_(std::move(configured)),
        secrets_(std::move(secrets)),
        cancellation_(std::move(cancellation)) {}

  // Those of the settings.
  const std::vector<Server>& configured() const { return configured_; }

  // Named as a script calls them. A server that could not start is not tried again.
  Result<std::vector<Tool>> tools_of(const Server& server);

 private:
  struct Connection {
    std::once_flag tried;
    Result<std::vector<Tool>> tools;
  };

  std::vector<Server> configured_;
  Secrets secrets_;
  Cancellation cancellation_;
  std::mutex mutex_;
  std::map<std::string, Connection> connections_;
};

using mcp::for_a_model;

}  // namespace hag::interpreter
