// The evaluator's tools: those of the host and of MCP servers, and with actions, all that a model is offered.
#include <fmt/format.h>

#include <algorithm>

#include "interpreter/eval/evaluator.hpp"
#include "interpreter/eval/servers.hpp"
#include "runtime/agent/done_steps.hpp"
#include "runtime/core/tool_names.hpp"
#include "stdlib/values/operators.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {

// A block beats an entry of the settings that has the same name.
Result<std::vector<Tool>> Evaluator::server_tools(std::string_view name, Span span) {
  const auto connect = [&](const Server& server) {
    const auto start = Clock::now();
    Result<std::vector<Tool>> tools = host_.servers->tools_of(server);
    launch_time_ += Clock::now() - start;
    return at(span, std::move(tools));
  };
  for (const Module* user : {frame_.module, &program_.main()}) {
    const auto declared = user->servers.find(name);
    if (declared == user->servers.end()) continue;
    const auto& [block, module] = declared->second;
    const Override frame(frame_, {module, locals_.size()});
    const Value entry = HAG_TRY(evaluate(*block->settings));
    return connect(HAG_TRY(at(block->name.span, describe_server(block->name.text, entry, module->folder))));
  }
  for (const Server& server : host_.servers->configured()) {
    if (server.config.name == name) return connect(server);
  }
  return fault(span, {ErrorKind::usage, fmt::format("there is no MCP server `{}`", name)});
}

Result<std::vector<Tool>> Evaluator::model_tools(const Module& script, std::optional<Error>& fatal,
                                                 Span span) {
  const Override frame(frame_, {&script, locals_.size()});
  std::set<std::string_view> names;
  for (const Module* user : {frame_.module, &program_.main()}) {
    for (const auto& entry : user->servers) names.insert(entry.first);
  }
  for (const Server& server : host_.servers->configured()) names.insert(server.config.name);
  std::vector<Tool> tools = action_tools(script, fatal);
  for (const Tool& tool : host_.tools) tools.push_back(for_a_model(tool));
  for (const std::string_view name : names) {
    for (Tool& tool : HAG_TRY(server_tools(name, span))) tools.push_back(for_a_model(std::move(tool)));
  }
  return tools;
}

Result<Value> Evaluator::call_tool(const std::string& name, const Value& arguments, Span span) {
  if (!arguments.is(Value::Type::object)) {
    Error error = wrong_type(fmt::format("`{}`", name), "an object", arguments).value();
    return fault(span, about_null_if(arguments.is_null(), std::move(error)));
  }
  const bool is_hosts = frame_.module->host_tools.contains(name);
  const std::vector<Tool> tools =
      is_hosts ? host_.tools : HAG_TRY(server_tools(name.substr(0, name.find('.')), span));
  const Tool* tool = HAG_TRY(at(span, tool_named(name, tools)));
  HAG_TRY(check_time(span));
  if (done_steps_ != nullptr) HAG_TRY(at(span, done_steps_->call(tool->name, arguments)));
  ++contacts_;
  note_action();
  note_step();
  Redactor& redactor = host_.redactor;
  const auto start = Clock::now();
  Result<Value> result = tool->call(arguments, {time_allowed(mcp::longest_wait).value_or(mcp::longest_wait),
                                                host_.page_options.cancellation});

  const std::string description = fmt::format("{}({})", name, to_string(redactor.masked(arguments)));
  // A check that looks again would fill the log with it.
  if (!is_hosts && (watch_ == nullptr || watch_->is_body)) {
    host_.emit(StepFinished{description, place_of(span), elapsed_since(start),
                            result ? std::nullopt : std::optional(host_.masked(result.error()))});
  }
  Value value = redactor.noticed(HAG_TRY(at(span, std::move(result))));
  for (Watch* watch = watch_; watch != nullptr; watch = watch->outer) {
    if (watch->is_body) watch->steps_done.push_back(description);
  }
  return holds_secret(arguments) ? redactor.computed(std::move(value)) : value;
}

}  // namespace hag::interpreter
