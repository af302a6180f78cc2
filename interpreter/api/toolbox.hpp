// The actions and MCP servers of an Agent.
#pragma once

#include <hag/agent.hpp>
#include <map>
#include <mutex>

#include "runtime/core/tool.hpp"

namespace hag::library {

// May be used from several threads.
class Toolbox {
 public:
  Result<void> add_action(llm::ToolSpec spec, Agent::Action action);
  Result<void> connect(const std::string& name, const Value& settings, const Secrets& secrets);
  bool disconnect(const std::string& name);
  std::vector<McpServer> servers() const;

  // All of them as they are now, for use on `page`, whose listener hears of each call.
  std::vector<Tool> tools_for(Page& page) const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, std::pair<llm::ToolSpec, Agent::Action>> actions_;
  std::map<std::string, std::vector<Tool>> servers_;
};

}  // namespace hag::library
