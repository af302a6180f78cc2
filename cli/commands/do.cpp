// hag do: has a model do one task.
#include <unistd.h>

#include "cli/playback/run_recording.hpp"
#include "cli/scripts/kept_script.hpp"
#include "cli/scripts/scripts.hpp"
#include "cli/scripts/task_request.hpp"
#include "cli/settings/command.hpp"
#include "interpreter/runner/progress.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/json.hpp"

namespace hag::cli {
namespace {

// Text as it is, unless a schema asks for JSON. A model's text must not command a terminal.
std::string answer_line(const Value& answer, bool is_typed) {
  const bool is_terminal = ::isatty(STDOUT_FILENO) != 0;
  const std::string text = is_typed ? dump_value(answer, is_terminal ? 2 : -1) : answer.text_or_empty();
  return is_terminal ? grammar::printable(text) : text;
}

Result<void> fulfil(TaskRequest task_request, const interpreter::RunOptions& run,
                    interpreter::Redactor& redactor, RunRecording& recording) {
  Result<interpreter::LoneResult> done = carry_out(task_request, run, recording);
  Result<void> saved = recording.save("Recorded by hag do: " + task_request.task.instruction, !done);
  const interpreter::LoneResult outcome = HAG_TRY(done);
  const Value answer = redactor.masked(redactor.noticed(outcome.answer));
  HAG_TRY(interpreter::write_output_line(answer_line(answer, task_request.task.type.has_value()),
                                         run.page.cancellation));
  if (task_request.script.empty()) return saved;

  // The script is checked where it will stand. If its folder cannot be made, write_file says so.
  std::error_code ignored;
  create_directories(task_request.script.parent_path(), ignored);
  const KeptScript kept = HAG_TRY(write_script(task_request, outcome, run));
  HAG_TRY(write_file(task_request.script, kept.source));
  run.page.listener(Note{"wrote " + task_request.script.string()});
  if (!kept.shortfall.empty()) {
    const std::string warning = "warning: " + task_request.script.string() + " " + kept.shortfall;
    interpreter::write_error_output(grammar::printable(run.page.secrets.mask(warning)) + "\n");
  }
  return saved;
}

// The agent words its advice for a script.
std::string hint_for_flags(const std::string& hint) {
  if (hint.starts_with("allow more with: using {max_steps")) return "allow more with --max-task-steps";
  return hint == "allow more time with `within`" ? "allow more time with --within" : hint;
}

// Gives the exit status once the task has begun, and an error before that.
Result<int> run_task_request(const Arguments& arguments) {
  const Settings settings = HAG_TRY(read_settings(arguments, HAG_TRY(settings_file_for(".", arguments))));
  const TaskRequest task_request = HAG_TRY(read_task_request(arguments, settings));
  RunRecording recording(arguments);
  HAG_TRY(recording.check());
  interpreter::RunOptions run = HAG_TRY(start_run(settings));
  interpreter::Redactor redactor(run.page.secrets);
  declare_secrets(run.inputs, redactor);

  interpreter::Progress progress({.quiet = settings.quiet});
  run.page.listener = [&](const Event& event) { progress.on_event(0, event); };
  interpreter::Verdict verdict;
  if (Result<void> done = fulfil(task_request, run, redactor, recording); !done) {
    Error& error = done.error();
    for (std::string& hint : error.hints) hint = run.page.secrets.mask(hint_for_flags(hint));
    verdict.status = interpreter::Verdict::Status::failed;
    verdict.exit_status = error.exit_status();
    verdict.problems = {{.message = run.page.secrets.mask(error.message), .hints = error.hints}};
  }
  progress.on_verdict(0, verdict);
  progress.summarize();
  return verdict.exit_status;
}

int do_task(const Arguments& arguments) {
  const Result<int> status = run_task_request(arguments);
  return status ? *status : report(status.error());
}

}  // namespace

Command do_command() {
  std::vector<Flag> flags = {
      {"--command,-c,--objective", "TASK", "Another way to give the task"},
      {"--url,--startUrl", "URL", "The page to start on"},
      {"--schema", "FILE", "A JSON Schema for the answer"},
      {"--within", "DURATION", "The time limit of the task (default 5m)"},
      {"--output,-o", "FILE", "Keep what was done as a script"},
      {"--force", "", "Replace that file if it exists"},
      record_flag(),
  };
  std::ranges::move(settings_flags(), std::back_inserter(flags));
  return {.name = "do",
          .summary = "Have a model do one task",
          .example = R"(hag do "Find the price of the blue kettle" --url shop.example.com)",
          .positional = {"TASK", "What to do, in plain words", false},
          .flags = std::move(flags),
          .run = do_task};
}

}  // namespace hag::cli
