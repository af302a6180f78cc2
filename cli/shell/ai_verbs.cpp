// The verbs that a model does. Its body joins the session's steps, so that the export needs no model for it.
#include <fmt/format.h>

#include "cli/scripts/task_request.hpp"
#include "cli/shell/export.hpp"
#include "runtime/browser/context/context.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/working_folder.hpp"

namespace hag::cli::shell {
namespace {

using TaskVerb = agent::Task::Verb;

Result<agent::Task> task_from(const Invocation& call, TaskVerb verb) {
  agent::Task task{.verb = verb,
                   .instruction = std::string(trimmed(call.operands().front())),
                   .visual = call.arguments.has("--visual")};
  const auto& hosts = call.session.page().context().named_hosts;
  task.named_hosts.assign(hosts.begin(), hosts.end());
  if (task.instruction.empty()) return usage_error("the instruction is empty");
  if (call.arguments.has("--timeout")) task.within = call.session.deadline().limit();
  if (const auto file = call.arguments.last("--schema")) {
    task.type = HAG_TRY(schema_in(*file));
  } else if (verb == TaskVerb::extract) {
    task.type = Value::Object{{"type", "string"}};
  }
  return task;
}

Result<interpreter::LoneResult> have_model_do(const Invocation& call, agent::Task task) {
  const interpreter::RunOptions run = HAG_TRY(start_run(HAG_TRY(call.session.settings_for(call.arguments))));
  if (!run.agent.debug_folder.empty()) call.session.tell("debug files: " + run.agent.debug_folder.string());
  Page& page = call.session.page();
  interpreter::Redactor redactor(page.options().secrets);
  declare_secrets(run.inputs, redactor);
  agent::Settings settings = run.agent;
  settings.open_model = [&] { return llm::open_model(run.model); };
  interpreter::Servers servers(run.servers, page.options().secrets, page.options().cancellation);
  if (task.verb == TaskVerb::ai) HAG_TRY(add_tools(task, servers));
  task.uses_answer = call.arguments.has("--keep");
  return interpreter::run_lone_task(page,
                                    {agent::Agent(settings), task, task.uses_answer, settings.allowed_hosts});
}

template <TaskVerb Kind>
Result<Answer> consult_model(const Invocation& call) {
  const agent::Task task = HAG_TRY(task_from(call, Kind));
  codegen::Journal& journal = call.session.journal();
  const interpreter::LoneResult result = HAG_TRY(have_model_do(call, task));
  const Value& answer = result.answer;
  if (call.arguments.has("--keep") && result.needs_model.empty()) {
    journal.add({.comment = task.instruction});
    for (const ir::Statement& statement : result.flow) journal.add(statement);
  } else if (call.arguments.has("--keep")) {
    ir::AiStep step{Kind, ir::term_of(task.instruction), true};
    if (const auto file = call.arguments.last("--schema")) step.schema_file = absolute_path(*file).string();
    journal.add({std::move(step)});
  }
  if (Kind == TaskVerb::perform) return Answer();
  const bool is_plain = answer.is(Value::Type::text) && !call.arguments.has("--schema");
  return Answer{is_plain ? answer.as_text() : dump_value(answer), {{"answer", answer}}};
}

}  // namespace

std::vector<Verb> ai_verbs() {
  const Flag schema = {"--schema", "FILE", "A JSON Schema for the answer"};
  const Flag visual = {"--visual", "", "Show the model a screenshot too"};
  // clang-format off
  return {
    {"ai", "TASK", "Have a model do a task of many steps", consult_model<TaskVerb::ai>, Needs::any_page, {schema, visual}},
    {"perform", "ACTION", "Have a model do one action", consult_model<TaskVerb::perform>, Needs::same_page, {visual}},
    {"extract", "WHAT", "Have a model read data from the page", consult_model<TaskVerb::extract>, Needs::page, {schema, visual, keep_flag()}},
    {"ask", "STATEMENT", "Have a model say whether it is true", consult_model<TaskVerb::ask>, Needs::page, {visual, keep_flag()}},
  };
  // clang-format on
}

}  // namespace hag::cli::shell
