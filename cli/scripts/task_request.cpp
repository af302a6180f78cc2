#include "cli/scripts/task_request.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "grammar/parse.hpp"
#include "interpreter/check/names.hpp"
#include "interpreter/runner/progress.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/working_folder.hpp"
#include "runtime/net/url.hpp"
#include "runtime/schema/schema.hpp"
#include "stdlib/functions/encoding.hpp"
#include "stdlib/functions/functions.hpp"

namespace hag::cli {
namespace {

Result<std::string> answer_to(std::string_view question, const Cancellation& interruption) {
  interpreter::write_error_output(question);
  std::string line;
  if (!std::getline(std::cin, line)) interpreter::write_error_output("\n");
  if (interruption.is_cancelled()) return interrupted();
  return std::string(trimmed(line));
}

Result<Duration> limit_in(const std::string& text) {
  if (const auto limit = grammar::parse_duration(text); limit && *limit > Duration::zero()) return *limit;
  return usage_error("--within needs a duration, not " + quote(text), {"write it as 30s or 10m"});
}

}  // namespace

Result<Value> schema_in(const std::string& file) {
  const Result<std::string> text = stdlib::read_text_file(file);
  if (!text) return usage_error(text.error().message, text.error().hints);
  Result<Value> schema = parse_value(*text, true);
  if (!schema) return usage_error(fmt::format("{} is not JSON: {}", file, schema.error().message));
  if (const Result<void> usable = schema::check_schema(*schema); !usable)
    return usage_error(fmt::format("{}: {}", file, usable.error().message), usable.error().hints);
  return schema;
}

Result<void> check_replaceable(const std::filesystem::path& script, bool is_forced) {
  std::error_code ignored;
  if (is_directory(in_working_folder(script), ignored)) return usage_error(script.string() + " is a folder");
  if (!is_forced && exists(in_working_folder(script), ignored))
    return usage_error(script.string() + " exists already", {"to replace it, add --force"});
  return {};
}

void declare_secrets(const interpreter::Inputs& inputs, interpreter::Redactor& redactor) {
  for (const auto& [name, text] : interpreter::inventory_of(inputs)) redactor.declared(name, text);
  for (const auto& [name, text] : inputs.secrets) {
    constexpr std::string_view prefix = "HAG_SECRET_";
    redactor.declared(interpreter::as_name(name.substr(name.starts_with(prefix) ? prefix.size() : 0)), text);
  }
}

Result<void> add_tools(agent::Task& task, interpreter::Servers& servers) {
  for (const interpreter::Server& server : servers.configured()) {
    for (Tool& tool : HAG_TRY(servers.tools_of(server)))
      task.tools.push_back(interpreter::for_a_model(std::move(tool)));
  }
  return {};
}

Result<TaskRequest> read_task_request(const Arguments& arguments, const Settings& settings) {
  TaskRequest task_request{.url = arguments.last("--url").value_or(settings.start_url),
                           .schema = arguments.last("--schema").value_or(""),
                           .script = arguments.last("--output").value_or("")};
  agent::Task& task = task_request.task;
  if (!task_request.schema.empty()) task.type = HAG_TRY(schema_in(task_request.schema));
  task.uses_answer = !task_request.script.empty();
  task.answer_is_optional = !task.type;
  if (const auto limit = arguments.last("--within")) task.within = HAG_TRY(limit_in(*limit));
  HAG_TRY(check_replaceable(task_request.script, arguments.has("--force")));

  std::vector<std::string> given = arguments.all("--command");
  given.insert(given.end(), arguments.positional.begin(), arguments.positional.end());
  if (given.size() > 1) return usage_error("more than one task is given", {"put the whole task in quotes"});
  task.instruction = trimmed(given.empty() ? settings.objective : given[0]);
  if (task.instruction.empty() && ::isatty(STDIN_FILENO) != 0) {
    task.instruction = HAG_TRY(answer_to("Task: ", arguments.interruption));
    if (!task.instruction.empty() && task_request.url.empty())
      task_request.url = HAG_TRY(answer_to("Start URL (or Enter for none): ", arguments.interruption));
  }
  if (task.instruction.empty())
    return usage_error("no task is given", {R"(try: hag do "Find the opening hours" --url example.com)"});

  for (const std::string& address : {task_request.url, settings.run.page.base_url}) {
    std::error_code ignored;
    if (address.starts_with('/') || std::filesystem::is_regular_file(address, ignored)) continue;
    if (const auto url = net::parse_typed_url(address); url && !url->host.empty())
      task.named_hosts.push_back(url->host);
  }
  return task_request;
}

Result<interpreter::LoneResult> carry_out(TaskRequest& task_request, const interpreter::RunOptions& run,
                                          interpreter::Reporter& reporter) {
  std::shared_ptr<llm::Model> model = HAG_TRY(llm::open_model(run.model));
  agent::Settings settings = run.agent;
  settings.open_model = [&] { return model; };
  const Browser browser = HAG_TRY(Browser::start(run.browser));

  interpreter::Servers servers(run.servers, run.page.secrets, run.page.cancellation);
  HAG_TRY(add_tools(task_request.task, servers));
  Page page = HAG_TRY(browser.new_page(run.page));
  reporter.on_page_opened(0, page);
  if (!task_request.url.empty()) HAG_TRY(page.open(task_request.url));
  return interpreter::run_lone_task(page, {agent::Agent(settings), task_request.task,
                                           !task_request.script.empty(), settings.allowed_hosts});
}

}  // namespace hag::cli
