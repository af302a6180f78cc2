// Reads the command line and hands it to a subcommand.
#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <hag/error.hpp>
#include <span>

#include "cli/manual/manual.hpp"
#include "cli/session/words.hpp"
#include "cli/settings/command.hpp"
#include "cli/shell/client.hpp"
#include "cli/shell/daemon.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli {
namespace {

const Cancellation interruption;

extern "C" void on_stop_signal(int /*number*/) {
  // If the clean-up itself hangs, the alarm ends the program.
  constexpr unsigned seconds_to_clean_up = 10;
  if (!interruption.is_cancelled()) alarm(seconds_to_clean_up);
  interruption.cancel();
}

void handle_signals() {
  // No SA_RESTART, so that a blocked read or write returns.
  struct sigaction action = {};
  action.sa_handler = on_stop_signal;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) sigaction(number, &action, nullptr);
  // A closed pipe or a file-size limit is then an error that the writer can report.
  action.sa_handler = SIG_IGN;
  for (const int number : {SIGPIPE, SIGXFSZ}) sigaction(number, &action, nullptr);
}

std::string main_spelling(const Flag& flag) {
  return flag.names.substr(0, flag.names.find(','));
}

void declare(CLI::App& app, const Command& command) {
  CLI::App* parser = app.add_subcommand(command.name, command.summary);
  parser->footer(shell::example_section(command.example));
  if (const Positional& operand = command.positional; !operand.name.empty()) {
    CLI::Option* option = parser->add_option(operand.name, operand.help)->required(operand.required);
    if (operand.repeats) option->expected(1, -1)->allow_extra_args();
  }
  for (const Flag& flag : command.flags) {
    if (flag.value.empty()) {
      parser->add_flag(flag.names, flag.help);
    } else {
      parser->add_option(flag.names, flag.help)->type_name(flag.value)->take_all();
    }
  }
}

Arguments collect(const CLI::App& parser, const Command& command) {
  Arguments arguments{.interruption = interruption};
  if (!command.positional.name.empty()) arguments.positional = parser[command.positional.name]->results();
  for (const Flag& flag : command.flags) {
    const CLI::Option* option = parser[main_spelling(flag)];
    if (option->count() > 0) arguments.flags[main_spelling(flag)] = option->results();
  }
  return arguments;
}

int refuse(const std::string& message, const std::vector<std::string>& hints) {
  fmt::print(stderr, "error: {}\n", message);
  for (const std::string& hint : hints) fmt::print(stderr, "  = {}\n", hint);
  return static_cast<int>(ErrorKind::usage);
}

// The error for a word that is neither a command nor one of its flags.
int refuse_unknown(const std::string& word, const Command* command, const std::vector<Command>& table) {
  std::vector<std::string> known;
  if (command == nullptr) {
    known = shell::verb_words();
    for (const Command& other : table) known.push_back(other.name);
  } else {
    for (const Flag& flag : command->flags) known.push_back(main_spelling(flag));
  }
  std::vector<std::string> hints = did_you_mean(word, known);
  if (command == nullptr && word == "uncheck") hints = {"try: hag untick"};
  if (command == nullptr && word.ends_with(".hag")) hints.push_back("try: hag run " + word);
  hints.push_back(fmt::format("see: hag {}--help", command != nullptr ? command->name + " " : ""));
  const char* what = word.starts_with('-') ? "unknown option"
                     : command == nullptr  ? "unknown command"
                                           : "unexpected";
  return refuse(fmt::format("{} `{}`", what, word), hints);
}

// In the parser's order, the last first. A switch may be followed by its value, as in `--headless false`.
std::vector<std::string> words_of(int argc, char** argv) {
  std::vector<std::string> words;
  for (const std::string_view word : std::span(argv, static_cast<size_t>(argc)).subspan(1)) {
    if (!words.empty() && words.back() == "--headless" && (word == "true" || word == "false")) {
      words.back().append("=").append(word);
    } else {
      words.emplace_back(word);
    }
  }
  std::ranges::reverse(words);
  return words;
}

int run_program(int argc, char** argv) {
  const shell::Words given(argv + 1, argv + argc);
  if (given.size() == 2 && given[0] == shell::daemon_flag) {
    handle_signals();
    return shell::run_daemon(given[1], interruption);
  }
  if (given.size() == 2 && given[0] == manual::writing_flag) {
    const Result<void> written = manual::write_files(given[1]);
    return written ? 0 : refuse(written.error().message, {});
  }
  if (shell::is_for_a_verb(given)) return shell::send_to_session(given);

  const std::vector<Command> table = commands();
  CLI::App app("Browser workflows that pay a model once.", "hag");
  app.set_version_flag("--version", "hag " HAG_VERSION);
  app.allow_extras()->require_subcommand(0, 1);
  for (const Command& command : table) declare(app, command);
  app.footer(shell::example_section("hag init shop-tests\nhag run shop-tests") + "\n\n" +
             shell::verb_overview());
  try {
    app.parse(words_of(argc, argv));
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    return refuse(error.what(), {"see: hag --help"});
  }

  const auto chosen =
      std::ranges::find_if(table, [&](const Command& one) { return app.got_subcommand(one.name); });
  const Command* command = chosen != table.end() ? &*chosen : nullptr;
  // What follows an `=` may be a key, so it is not shown.
  for (const std::string& extra : app.remaining(true)) {
    if (extra != "--") return refuse_unknown(extra.substr(0, extra.find('=')), command, table);
  }
  if (command == nullptr) {
    fmt::print(stderr, "{}", app.help());
    return static_cast<int>(ErrorKind::usage);
  }
  handle_signals();
  return command->run(collect(*app.get_subcommand(command->name), *command));
}

}  // namespace
}  // namespace hag::cli

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only a bug or lack of memory throws.
  return hag::cli::run_program(argc, argv);
}
