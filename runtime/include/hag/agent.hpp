// AI steps, and the actions and MCP servers that their model may use.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <hag/fields.hpp>
#include <hag/model.hpp>
#include <hag/page.hpp>
#include <hag/task.hpp>
#include <memory>
#include <string>
#include <vector>

namespace hag {

struct AgentOptions {
  // If null: the one that HAG_MODEL names, else that of the provider whose key is in the environment.
  std::shared_ptr<llm::Model> model;

  // Each is given what the model would get, and gives what it gets instead. Secrets are hidden in both.
  std::function<std::string(const std::string& built_in)> system_message;
  // The model can act on the elements whose references, such as [e12], are still in the text.
  std::function<Result<std::string>(Page& page, const std::string& built_in)> snapshot;

  // If there are any, a model can load pages only from these. "*.example.com" stands for its subdomains.
  std::vector<std::string> allowed_hosts;
  // If set, gets each model call's prompt, reply, snapshot and screenshot.
  std::filesystem::path debug_folder;

  // For each task. Zero means no limit.
  int max_steps = 30;
  std::int64_t max_tokens = 0;
};

struct McpServer {
  std::string name;
  std::vector<llm::ToolSpec> tools;  // Named "server.tool".
};

// Copies share their actions and servers, and may be used from several threads, each with a page of its own.
class Agent {
 public:
  // A failure is told to the model, which may try something else. Any other error ends the task.
  using Action = std::function<Result<Value>(Page& page, const Value& arguments)>;

  // Calls no model, and needs none until a step does.
  explicit Agent(AgentOptions options = {});

  // A whole task, of as many steps as it takes.
  Result<TaskResult> ai(Page& page, const std::string& instruction, const TaskOptions& options = {}) const;
  // The same on another thread. The page must stay where it is, and be left alone until the task has ended.
  Task start(Page& page, std::string instruction, TaskOptions options = {}) const;

  // Exactly one step.
  Result<TaskResult> perform(Page& page, const std::string& instruction,
                             const TaskOptions& options = {}) const;
  Result<bool> ask(Page& page, const std::string& question, const TaskOptions& options = {}) const;
  Result<Value> extract(Page& page, const std::string& instruction, const TaskOptions& options = {}) const;
  // T is as <hag/fields.hpp> describes.
  template <class T>
  Result<T> extract(Page& page, const std::string& instruction, TaskOptions options = {}) const {
    options.type = schema_of<T>();
    return value_as<T>(HAG_TRY(extract(page, instruction, options)), "answer");
  }

  // Does again what was recorded, and heals a step whose element has changed. Only the recording's own AI
  // steps call a model. It runs as it does in `hag replay`, but one that has tests is refused.
  Result<void> replay(Page& page, const Recording& recording, const ReplayOptions& options = {}) const;

  // Offers an action to the model in `ai`. It gets only arguments that fit `spec.parameters`.
  Result<void> add_action(llm::ToolSpec spec, Action action) const;
  // The same for a function (Page&, const Arguments&) -> Result<Value>, where Arguments is a struct with
  // fields().
  template <class Arguments, class Function>
  Result<void> add_action(std::string name, std::string description, Function function) const {
    return add_action({std::move(name), std::move(description), schema_of<Arguments>()},
                      [function](Page& page, const Value& given) -> Result<Value> {
                        return function(page, HAG_TRY(value_as<Arguments>(given, "arguments")));
                      });
  }

  // Starts or reaches an MCP server, and offers its tools in `ai`. docs/reference/mcp.md lists the keys of
  // `settings`.
  Result<void> connect(const std::string& name, const Value::Object& settings) const;
  std::vector<McpServer> servers() const;
  // Whether it was connected. It stops as soon as the tasks that began with it have ended.
  bool disconnect(const std::string& name) const;

  // Calls an action, or a server's tool, with no model.
  Result<Value> call(Page& page, const std::string& name, const Value::Object& arguments = {}) const;

  // For the runtime's own use.
  struct State;

 private:
  std::shared_ptr<State> state_;
};

}  // namespace hag
