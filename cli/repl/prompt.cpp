#include "cli/repl/prompt.hpp"

#include <fmt/format.h>

#include <hag/text.hpp>

#include "cli/repl/completion.hpp"
#include "cli/repl/entry_history.hpp"
#include "cli/repl/entry_reader.hpp"
#include "cli/repl/looks.hpp"
#include "cli/repl/secret_watch.hpp"
#include "cli/repl/transcript.hpp"
#include "cli/scripts/task_request.hpp"
#include "interpreter/runner/console.hpp"
#include "interpreter/runner/progress.hpp"
#include "runtime/core/environment.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli::repl {
namespace {

using interpreter::write_error_output;

enum class Ending { none, next, quit };

class Prompt {
 public:
  Prompt(interpreter::Console& console, bool is_paused, bool is_quiet)
      : console_(console),
        is_paused_(is_paused),
        progress_({.quiet = is_quiet, .may_pause = true}),
        watch_(std::make_shared<SecretWatch>(console.host().redactor, console.inputs())),
        history_(secrets()),
        reader_(console.interruption(), [this](std::string_view before) { return complete(before); }) {
    console.use(reader_.cancellation());
    console.follow([this](const Event& event) { progress_.on_event(0, event); }, watch_);
    if (reader_.is_terminal())
      console.ask_for_secret = [this](const std::string& name) { return reader_.read_hidden(name + ": "); };
  }

  Prompt(const Prompt&) = delete;
  Prompt& operator=(const Prompt&) = delete;
  ~Prompt() {
    console_.follow([](const Event& /*event*/) {}, nullptr);
    console_.ask_for_secret = nullptr;
  }

  Ending run(const std::string& first) {
    if (reader_.is_terminal()) {
      warn_if(history_.load());
      write_error_output(is_paused_
                             ? "Paused. :next or Ctrl-D goes on to the next test, and :help says more.\n"
                             : "Enter statements. Tab completes, Ctrl-D leaves, and :help says more.\n");
    }
    if (!first.empty()) evaluate(first);
    while (ending_ == Ending::none) {
      const Result<std::optional<std::string>> entry = reader_.read(history_.recallable());
      console_.use(reader_.cancellation());
      if (entry && *entry) {
        take(**entry);
        continue;
      }
      if (!entry) complain(entry.error());
      ending_ = Ending::next;
    }
    if (reader_.is_terminal()) warn_if(history_.save());
    return ending_;
  }

  // A person has seen each error already; a program that pipes its input has only this.
  int status() const {
    if (console_.interruption().is_cancelled()) return static_cast<int>(ErrorKind::interrupted);
    return reader_.is_terminal() ? 0 : status_;
  }

 private:
  struct Order {
    std::string name;
    std::string operands;
    std::string summary;
    std::function<Result<void>(const std::string& given)> run;
  };

  std::vector<Order> orders() {
    const auto end_with = [this](Ending ending) {
      return [this, ending](const std::string& /*given*/) {
        ending_ = ending;
        return Result<void>();
      };
    };
    std::vector<Order> all = {
        {":snapshot", "", "List the page's roles and names",
         [this](const std::string& /*given*/) -> Result<void> {
           return show(HAG_TRY(page_listing(console_)));
         }},
        {":names", "", "List the variables and functions",
         [this](const std::string& /*given*/) { return show(name_listing(console_)); }},
        {":save", "[--force] FILE", "Write the entries that worked as a script",
         [this](const std::string& given) { return save(given); }},
        {":help", "", "Show this", [this](const std::string& /*given*/) { return help(); }},
        {":quit", "", is_paused_ ? "Leave, and start no more tests" : "Leave, as Ctrl-D does",
         end_with(Ending::quit)},
    };
    if (is_paused_)
      all.push_back({":next", "", "Go on to the next test, as Ctrl-D does", end_with(Ending::next)});
    return all;
  }

  std::vector<std::string> order_names() {
    std::vector<std::string> names;
    for (const Order& order : orders()) names.push_back(order.name);
    return names;
  }

  const Secrets& secrets() const { return console_.host().redactor.secrets(); }

  Completion complete(std::string_view before) {
    console_.use(reader_.cancellation());
    return completion_for(before, order_names(), console_);
  }

  void take(const std::string& entry) {
    const std::string text = trim(entry);
    if (text.empty()) return;
    const bool has_worked = text.starts_with(':') ? obey(text) : evaluate(entry);
    const bool had_password = !watch_->take_entered().empty();
    if (!watch_->take_keystrokes() && !had_password && ending_ == Ending::none)
      history_.add(text, has_worked);
  }

  bool obey(const std::string& line) {
    const std::string name = line.substr(0, line.find_first_of(" \t"));
    const std::string given = trim(line.substr(name.size()));
    const std::vector<Order> all = orders();
    const auto order = std::ranges::find(all, name, &Order::name);
    Result<void> done;
    if (order == all.end()) {
      done = usage_error(fmt::format("there is no command `{}`", name), did_you_mean(name, order_names()));
      done.error().hints.emplace_back("see :help");
    } else if (order->operands.empty() && !given.empty()) {
      done = usage_error(fmt::format("nothing can follow `{}`", name));
    } else {
      done = order->run(given);
    }
    if (!done) complain(done.error());
    return done.has_value();
  }

  bool evaluate(const std::string& entry) {
    const interpreter::Console::Reply reply = console_.enter(entry);
    for (const grammar::Diagnostic& problem : reply.problems)
      write_error_output(grammar::render(problem, interpreter::wants_colour()));
    status_ = std::max(status_, reply.status);
    if (!reply.problems.empty()) return false;

    const interpreter::Module& entered = console_.latest();
    if (watch_->has_seen_keystrokes()) {
      transcript_.add_gap();
    } else if (!only_looks(entered)) {
      transcript_.add(entered, watch_->entered());
    }
    if (reply.value && (only_looks(entered) || !reply.value->is_null())) {
      if (const Result<void> shown = show(value_listing(*reply.value, console_)); !shown)
        complain(shown.error());
    }
    return true;
  }

  Result<void> help() {
    std::string text =
        "Enter a statement to run it, or an expression to see its value. A locator shows its matches.\n"
        "Tab completes words, and the page's own roles and names. Ctrl-C stops a step or drops an entry.\n";
    for (const Order& order : orders())
      text += fmt::format("\n  {:<22} {}", order.name + " " + order.operands, order.summary);
    return show(text);
  }

  Result<void> save(std::string file) {
    constexpr std::string_view force = "--force";
    const bool is_forced = file == force || file.starts_with("--force ");
    if (is_forced) file = trim(file.substr(force.size()));
    if (file.size() > 1 && (file[0] == '"' || file[0] == '\'') && file.back() == file[0])
      file = file.substr(1, file.size() - 2);
    if (file.starts_with("~/")) file.replace(0, 1, environment_variable("HOME"));
    if (file.empty()) return usage_error("`:save` needs a file", {"write: :save checkout.hag"});
    if (transcript_.is_empty()) return usage_error("there is nothing to save yet");

    // What was saved here may be brought up to date, unless it has been edited since.
    const bool is_ours = saved_.contains(file) && read_file(file).value_or("") == saved_.at(file);
    if (Result<void> allowed = check_replaceable(file, is_forced || is_ours); !allowed) {
      if (!allowed.error().hints.empty())
        allowed.error().hints = {"to replace it, write: :save --force " + file};
      return allowed;
    }
    const Transcript::Script script = transcript_.script(secrets(), watch_->learnt(), console_.variables());
    HAG_TRY(write_file(file, script.text));
    saved_[file] = script.text;
    write_error_output(grammar::printable("wrote " + file) + "\n");
    for (const std::string& remark : script.remarks) warn(remark);
    if (const auto loaded = interpreter::load_program(file, console_.host().library); !loaded)
      warn(fmt::format("{} cannot run by itself: {}", file, loaded.error().front().message));
    return {};
  }

  Result<void> show(const std::string& text) const {
    return text.empty() ? Result<void>() : console_.host().write_line(grammar::printable(text));
  }

  void complain(const Error& error) {
    grammar::Diagnostic problem{secrets().mask(error.message)};
    for (const std::string& hint : error.hints) problem.hints.push_back(secrets().mask(hint));
    write_error_output(grammar::render(problem, interpreter::wants_colour()));
    status_ = std::max(status_, error.exit_status());
  }

  void warn(const std::string& text) const {
    write_error_output("warning: " + grammar::printable(text) + "\n");
  }

  void warn_if(const Result<void>& done) const {
    if (!done) warn(done.error().message);
  }

  interpreter::Console& console_;
  bool is_paused_;
  interpreter::Progress progress_;
  std::shared_ptr<SecretWatch> watch_;
  EntryHistory history_;
  EntryReader reader_;
  Transcript transcript_;
  std::map<std::string, std::string> saved_;  // The text, by the file's name.
  Ending ending_ = Ending::none;
  int status_ = 0;
};

}  // namespace

int converse(interpreter::Console& console, const std::string& first, bool is_quiet) {
  Prompt prompt(console, false, is_quiet);
  prompt.run(first);
  return prompt.status();
}

bool pause_at(interpreter::Console& console, const grammar::Diagnostic& problem) {
  write_error_output("\n" + grammar::render(problem, interpreter::wants_colour()) + "\n");
  return Prompt(console, true, false).run("") != Ending::quit;
}

}  // namespace hag::cli::repl
