#include <hag/agent.hpp>

#include "interpreter/api/replay.hpp"
#include "interpreter/api/task_recording.hpp"
#include "interpreter/api/toolbox.hpp"
#include "interpreter/policy/lone_task.hpp"
#include "runtime/agent/agent.hpp"
#include "runtime/browser/context/context.hpp"
#include "runtime/core/environment.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/tool_names.hpp"
#include "runtime/mcp/client.hpp"
#include "runtime/net/url.hpp"
#include "runtime/schema/schema.hpp"

namespace hag {
namespace {

using AiVerb = agent::Task::Verb;

agent::Settings settings_of(AgentOptions options, const Secrets& credentials) {
  const auto open_model = [model = std::move(options.model),
                           credentials]() -> Result<std::shared_ptr<llm::Model>> {
    if (model) return model;
    return llm::open_model({.model = environment_variable("HAG_MODEL"),
                            .ca_file = environment_variable("HAG_CA_FILE"),
                            .secrets = credentials});
  };
  return {.open_model = open_model,
          .rewrite_system_message = std::move(options.system_message),
          .rewrite_snapshot = std::move(options.snapshot),
          .allowed_hosts = std::move(options.allowed_hosts),
          .debug_folder = std::move(options.debug_folder),
          .max_task_steps = options.max_steps,
          .max_task_tokens = options.max_tokens};
}

// For as long as it lives, the page obeys one task's control and tells its callback.
class PageOnLoan {
 public:
  PageOnLoan(Page& page, const Cancellation& control, const TaskOptions& options)
      : lent_(page.context().options()),
        cancellation_(std::exchange(lent_.cancellation, control)),
        listener_(lent_.listener) {
    if (!options.on_step) return;
    lent_.listener = [this, control, &options](const Event& event) {
      if (listener_) listener_(event);
      if (const auto* step = std::get_if<StepFinished>(&event)) options.on_step(*step, control);
    };
  }
  PageOnLoan(const PageOnLoan&) = delete;
  PageOnLoan& operator=(const PageOnLoan&) = delete;
  ~PageOnLoan() {
    lent_.cancellation = cancellation_;
    lent_.listener = std::move(listener_);
  }

 private:
  PageOptions& lent_;
  Cancellation cancellation_;
  Listener listener_;
};

std::vector<std::string> named_hosts_of(Page& page) {
  std::vector<std::string> hosts(page.context().named_hosts.begin(), page.context().named_hosts.end());
  const std::optional<net::Url> base = net::parse_typed_url(page.options().base_url);
  if (base && !base->host.empty()) hosts.push_back(base->host);
  return hosts;
}

}  // namespace

struct Agent::State {
  explicit State(AgentOptions options)
      : allowed_hosts(options.allowed_hosts), engine(settings_of(std::move(options), credentials)) {}

  Result<TaskResult> run(AiVerb verb, Page& page, const std::string& instruction, const TaskOptions& options,
                         const std::optional<Cancellation>& control = {}) const {
    if (instruction.empty()) return usage_error("the instruction is empty");
    if (options.type) HAG_TRY(schema::check_schema(*options.type));
    const PageOnLoan loan(page, control.value_or(page.options().cancellation.child()), options);
    agent::Task task{.verb = verb,
                     .instruction = instruction,
                     .type = options.type,
                     .scope = options.scope,
                     .max_steps = options.max_steps,
                     .visual = options.visual,
                     .within = options.within,
                     .named_hosts = named_hosts_of(page),
                     .variables = library::with_script_names(options.variables)};
    if (verb == AiVerb::ai)
      std::ranges::transform(toolbox.tools_for(page), std::back_inserter(task.tools), mcp::for_a_model);
    const std::string start_url = task.acts() ? HAG_TRY(page.url()) : "";
    interpreter::LoneResult result =
        HAG_TRY(interpreter::run_lone_task(page, {engine, task, task.acts(), allowed_hosts}));
    if (!task.acts()) return TaskResult{std::move(result.answer)};
    return TaskResult{
        std::move(result.answer),
        Recording(library::recording_of(task, std::move(result.flow), start_url, page.options().secrets))};
  }

  Secrets credentials;  // The model's key and the servers' tokens, which are kept out of their errors.
  std::vector<std::string> allowed_hosts;
  agent::Agent engine;
  library::Toolbox toolbox;
};

Agent::Agent(AgentOptions options) : state_(std::make_shared<State>(std::move(options))) {}

Result<TaskResult> Agent::ai(Page& page, const std::string& instruction, const TaskOptions& options) const {
  return state_->run(AiVerb::ai, page, instruction, options);
}

Task Agent::start(Page& page, std::string instruction, TaskOptions options) const {
  const Cancellation control = page.options().cancellation.child();
  auto work = [state = state_, &page, control, text = std::move(instruction), given = std::move(options)] {
    return state->run(AiVerb::ai, page, text, given, control);
  };
  return {control, std::async(std::launch::async, std::move(work)).share()};
}

Result<TaskResult> Agent::perform(Page& page, const std::string& instruction,
                                  const TaskOptions& options) const {
  return state_->run(AiVerb::perform, page, instruction, options);
}

Result<bool> Agent::ask(Page& page, const std::string& question, const TaskOptions& options) const {
  return HAG_TRY(state_->run(AiVerb::ask, page, question, options)).answer.is_true();
}

Result<Value> Agent::extract(Page& page, const std::string& instruction, const TaskOptions& options) const {
  return HAG_TRY(state_->run(AiVerb::extract, page, instruction, options)).answer;
}

Result<void> Agent::replay(Page& page, const Recording& recording, const ReplayOptions& options) const {
  return library::replay(
             page, recording.content(), options,
             {state_->engine, state_->toolbox.tools_for(page), state_->allowed_hosts, named_hosts_of(page)})
      .map_error([&](Error error) { return page.context().masked(std::move(error)); });
}

Result<void> Agent::add_action(llm::ToolSpec spec, Action action) const {
  return state_->toolbox.add_action(std::move(spec), std::move(action));
}

Result<void> Agent::connect(const std::string& name, const Value::Object& settings) const {
  return state_->toolbox.connect(name, settings, state_->credentials);
}

std::vector<McpServer> Agent::servers() const {
  return state_->toolbox.servers();
}

bool Agent::disconnect(const std::string& name) const {
  return state_->toolbox.disconnect(name);
}

Result<Value> Agent::call(Page& page, const std::string& name, const Value::Object& arguments) const {
  const std::vector<Tool> tools = state_->toolbox.tools_for(page);
  return HAG_TRY(tool_named(name, tools))->call(arguments, {mcp::longest_wait, page.options().cancellation});
}

}  // namespace hag
