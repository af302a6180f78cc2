// hag repl: runs statements as they are entered, against one live browser.
#include "cli/repl/prompt.hpp"
#include "cli/scripts/scripts.hpp"
#include "cli/settings/command.hpp"
#include "interpreter/runner/console.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli {
namespace {

// Gives the exit status once the prompt has begun, and an error before that.
Result<int> hold_prompt(const Arguments& arguments) {
  const Settings settings = HAG_TRY(read_settings(arguments, HAG_TRY(settings_file_for(".", arguments))));
  interpreter::RunOptions run = HAG_TRY(start_run(settings));
  run.frozen = false;
  const stdlib::Library library = library_for(run);

  Application application(settings.suite.application);
  HAG_TRY(application.start(arguments.interruption));
  if (const std::string address = application.base_url(); !address.empty()) run.page.base_url = address;

  const std::string first = arguments.positional.empty() ? "" : "open " + quote(arguments.positional.front());
  int status = 0;
  HAG_TRY(interpreter::with_console(library, run, [&](interpreter::Console& console) {
    status = repl::converse(console, first, settings.quiet);
  }));
  return status;
}

int run_repl(const Arguments& arguments) {
  const Result<int> status = hold_prompt(arguments);
  return status ? *status : report(status.error());
}

}  // namespace

Command repl_command() {
  std::vector<Flag> flags = {
      {"--param", "NAME=VALUE", "Give a param its value"},
      {"--no-start", "", "Use the application that is running, and start none"},
  };
  std::ranges::move(settings_flags(), std::back_inserter(flags));
  return {.name = "repl",
          .summary = "Try statements against a live browser, and save them as a script",
          .example = "hag repl localhost:8080/login --headed",
          .positional = {"URL", "The page to start on", false},
          .flags = std::move(flags),
          .run = run_repl};
}

}  // namespace hag::cli
