#include "cli/mcp/page_session.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/mcp/page_view.hpp"
#include "cli/mcp/rules.hpp"
#include "cli/mcp/script_file.hpp"
#include "cli/repl/looks.hpp"
#include "cli/scripts/batch_run.hpp"
#include "cli/scripts/task_request.hpp"
#include "cli/session/references.hpp"
#include "grammar/walk.hpp"
#include "runtime/browser/context/context.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/working_folder.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::cli::mcp_server {
namespace {

constexpr Duration settling_time = std::chrono::seconds(2);
constexpr size_t most_noted_bytes = 20'000;

shell::Advice advice_for_agents() {
  return {.with_no_page = {R"(open one with `run`: open "localhost:8080/login")"},
          .with_old_reference = "`look` gives the refs that are there now",
          .with_new_browser = "`look` at it, or start over with `fresh`"};
}

interpreter::Host host_for_agent(interpreter::RunEnvironment& environment) {
  interpreter::Host host = environment.host_for(0, environment.options().page.results_folder / "mcp");
  host.new_lock_policy = new_step_checker;
  return host;
}

bool is_bare_reference(const std::string& word) {
  return includes(word, Pattern{R"(^e\d+$)"});
}

}  // namespace

// A console whose steps go to the session's page.
struct PageSession::Interpreter {
  explicit Interpreter(const interpreter::RunOptions& options)
      : library(library_for(options)),
        state({}, nobody, options.page.cancellation),
        environment(state, library, options),
        unused_browser(options.browser),
        host(host_for_agent(environment)),
        entries(interpreter::load_program("<mcp>", "", library).value()),
        evaluator(entries, host, {}),
        console(environment, host, evaluator, unused_browser, entries.main(), entries),
        watch(host.redactor, options.inputs) {
    host.new_page = [] {
      return usage_error("`run` has only one page", {"run this in a script, with `test`"});
    };
  }

  stdlib::Library library;
  interpreter::Reporter nobody;
  interpreter::RunState state;
  interpreter::RunEnvironment environment;
  interpreter::BrowserSlot unused_browser;
  interpreter::Host host;
  interpreter::Program entries;
  interpreter::Evaluator evaluator;
  interpreter::Console console;
  repl::SecretWatch watch;
};

class PageSession::Watcher final : public shell::SessionObserver {
 public:
  explicit Watcher(PageSession& owner) : owner_(owner) {}

  // A new browser opens the last address by itself. Should this fail, so will the next statement's own try.
  void follow(Page& page) override { std::ignore = guard_page(page, owner_.policy_); }
  void before_step(Page& page, const Step& step, browser::HealRequests& heals) override {
    owner_.interpreter_->watch.before_step(page, step, heals);
  }
  void on_password(const Step& step, const PasswordEntry& entry) override {
    owner_.interpreter_->watch.on_password(step, entry);
  }

 private:
  PageSession& owner_;
};

Result<std::unique_ptr<PageSession>> PageSession::start(Project& project, const Cancellation& cancellation) {
  Settings settings =
      HAG_TRY(read_settings(project.arguments, HAG_TRY(settings_file_for(".", project.arguments))));
  const std::string address =
      HAG_TRY(switch_application(project.application, settings.suite.application, cancellation));
  if (!address.empty()) settings.run.page.base_url = address;
  return std::make_unique<PageSession>(project, std::move(settings.run));
}

PageSession::PageSession(Project& project, interpreter::RunOptions options)
    : project_(project),
      options_(std::move(options)),
      policy_(policy_for(options_)),
      session_("mcp", project.arguments.interruption, advice_for_agents()) {}

PageSession::~PageSession() = default;

Reply PageSession::as_verb(const std::string& name, shell::Needs needs, const Cancellation& cancellation,
                           const std::function<Result<void>()>& work) {
  Arguments arguments{.flags = project_.arguments.flags, .interruption = cancellation};
  arguments.flags["--quiet"] = {"true"};
  arguments.flags.erase("--timeout");
  if (!options_.page.base_url.empty()) arguments.flags["--base-url"] = {options_.page.base_url};
  const shell::Verb verb{
      .name = name,
      .run = [&](const shell::Invocation& /*call*/) { return work().map([] { return shell::Answer(); }); },
      .needs = needs};
  const Result<shell::Answer> done =
      session_.run(verb, arguments, [this](const std::string& line) { note(line + "\n"); });
  if (!done) {
    note(error_lines("error:", done.error().message, done.error().hints));
    reply_.is_error = true;
  }
  if (interpreter_) {
    for (const std::string& secret : interpreter_->watch.learnt()) project_.hidden.add("", secret);
  }
  return std::exchange(reply_, {});
}

Result<void> PageSession::prepare(const Cancellation& cancellation) {
  Page& page = session_.page();
  const auto tell = [this](std::string_view label, std::string_view text) {
    if (reply_.text.size() > most_noted_bytes) return;
    note(labelled(label, text));
    if (reply_.text.size() > most_noted_bytes) note("Further notes and prints are left out.\n");
  };
  if (!interpreter_) {
    options_.page.secrets = page.options().secrets;
    interpreter_ = std::make_unique<Interpreter>(options_);
    interpreter_->host.write_line = [tell](std::string_view line) {
      tell("printed:", quote(line));
      return Result<void>();
    };
    session_.attach(std::make_unique<Watcher>(*this));
    if (const std::vector<std::string> names = secret_names(policy_.secrets); !names.empty())
      note(fmt::format("Secrets, to use as variables: {}\n", fmt::join(names, ", ")));
  }
  HAG_TRY(guard_page(page, policy_));
  interpreter_->evaluator.borrow_page(page);
  interpreter_->console.follow(
      [tell](const Event& event) {
        if (const auto* remark = std::get_if<Note>(&event)) tell("note:", remark->text);
      },
      page.context().observer);
  interpreter_->console.use(cancellation);
  return {};
}

Reply PageSession::run(const std::string& text, const Cancellation& cancellation) {
  const auto code = Code::read(text);
  if (!code) {
    const grammar::Diagnostic& problem = code.error();
    const auto [line, column] = problem.source->position(problem.span.begin);
    return {error_lines(fmt::format("error at line {}, column {}:", line, column), problem.message,
                        problem.hints) +
                "Nothing was run.\n",
            true};
  }
  return as_verb("run", shell::Needs::any_page, cancellation, [&]() -> Result<void> {
    HAG_TRY(prepare(cancellation));
    HAG_TRY(run_statements(*code));
    if (cancellation.is_cancelled() || !session_.page().context().driver().is_open()) return {};
    // The statements are done, and must not be taken for failed.
    if (const Result<void> shown = show_changes(); !shown)
      note(labelled("The page cannot be shown:", shown.error().message));
    return {};
  });
}

Result<void> PageSession::run_statements(const Code& code) {
  const std::vector<grammar::Statement>& statements = code.statements();
  for (const grammar::Statement& statement : statements) {
    HAG_TRY(check_statement(statement, interpreter_->library, policy_).map_error([&](Error error) {
      error.hints.push_back(fmt::format("that is at line {}; nothing was run", code.line_of(statement)));
      return error;
    }));
  }
  for (const grammar::Statement& statement : statements) {
    const Result<void> done = run_statement(code, statement);
    if (done) continue;
    note(error_lines(fmt::format("error at line {}:", code.line_of(statement)), masked(done.error().message),
                     done.error().hints));
    if (&statement != &statements.front())
      note("The lines before it were done and are kept: do not send them again.\n");
    if (&statement != &statements.back()) note("The lines after it were not run.\n");
    reply_.is_error = true;
    return {};
  }
  note("ok\n");
  return {};
}

// A reference becomes a locator just before its statement runs, so that what is kept is what was run.
Result<void> PageSession::run_statement(const Code& code, const grammar::Statement& statement) {
  HAG_TRY(prepare_names_of(statement));
  return enter(HAG_TRY(code.source_of(statement, [this](const std::string& reference, bool is_acted_on) {
    return lasting(reference, is_acted_on);
  })));
}

// A secret needs no declaration of the agent's.
Result<void> PageSession::prepare_names_of(const grammar::Statement& statement) {
  std::set<std::string> names;
  grammar::walk(statement, {.expression = [&](const grammar::Expression& part) {
                  const auto* variable = part.as<grammar::Variable>();
                  if (variable != nullptr) names.insert(variable->name);
                  return true;
                }});
  for (const std::string& name : names) {
    if (interpreter_->console.variables().contains(name)) continue;
    if (is_bare_reference(name)) return usage_error("a ref needs an @", {"write: @" + name});
    if (secret_called(name, policy_)) HAG_TRY(enter("secret " + name));
  }
  return {};
}

Result<Locator> PageSession::lasting(const std::string& reference, bool is_acted_on) {
  const Locator element = HAG_TRY(session_.locate(reference));
  const std::string found = is_acted_on ? "" : session_.page().text_of(element).value_or("");
  Locator locator = HAG_TRY(shell::locator_to_read(session_, element, found));
  note(labelled(reference + " is", masked(to_string(locator))));
  return locator;
}

Result<void> PageSession::enter(const std::string& source) {
  interpreter::Console& console = interpreter_->console;
  const interpreter::Console::Reply reply = console.enter(source);
  std::vector<repl::EnteredPassword> passwords = interpreter_->watch.take_entered();
  const bool had_keystrokes = interpreter_->watch.take_keystrokes();
  if (!reply.problems.empty()) return failure(reply.problems.front().message, reply.problems.front().hints);

  const bool only_looks = repl::only_looks(console.latest());
  if (had_keystrokes) {
    transcript_.add_gap();
  } else if (!only_looks) {
    transcript_.add(console.latest(), std::move(passwords));
  }
  if (reply.value && (only_looks || !reply.value->is_null()))
    note(labelled("value:", repl::value_listing(*reply.value, console)));
  return {};
}

Result<agent::Snapshot> PageSession::see(const std::optional<Locator>& scope) {
  Page& page = session_.page();
  HAG_TRY(browser::wait_until_settled(page, session_.deadline().at_most(settling_time)));
  agent::Snapshot snapshot = HAG_TRY(shell::snapshot_with_references(session_, scope));
  snapshot.head.insert(0, HAG_TRY(agent::tab_lines(page, session_.deadline())));
  return snapshot;
}

Result<void> PageSession::show_changes() {
  agent::Snapshot now = HAG_TRY(see(std::nullopt));
  note(shown_ ? changes_text(*shown_, now) : *page_text(now));
  shown_ = std::move(now);
  return {};
}

Reply PageSession::look(const Value& arguments, const Cancellation& cancellation) {
  return as_verb("look", shell::Needs::page, cancellation, [&] { return show(arguments); });
}

Result<void> PageSession::show(const Value& arguments) {
  std::optional<Locator> scope;
  if (const std::string& selector = arguments["in"].text_or_empty(); !selector.empty())
    scope = HAG_TRY(session_.locate(is_bare_reference(selector) ? "@" + selector : selector));
  agent::Snapshot now = HAG_TRY(see(scope));
  if (arguments["screenshot"].is_true()) {
    reply_.pictures = {
        HAG_TRY(agent::take_screenshot(session_.page(), agent::Marks::on_controls, {}, session_.deadline()))};
    note(now.head);
    return {};
  }
  const std::string& wanted = arguments["find"].text_or_empty();
  const agent::Snapshot chosen = wanted.empty() ? now : now.search(wanted);
  note(HAG_TRY(page_text(chosen, static_cast<size_t>(std::clamp(arguments["part"].number_or(1), 0.0, 1e6)))));
  if (chosen.lines.empty() && !wanted.empty()) note("No line has that.\n");
  if (!scope && wanted.empty()) shown_ = std::move(now);
  return {};
}

Result<Reply> PageSession::save(const Value& arguments) {
  const std::filesystem::path file = arguments["file"].as_text();
  if (file.extension() != ".hag")
    return usage_error("`file` must end in .hag", {"such as tests/checkout.hag"});
  HAG_TRY(check_in_project(file));
  if (transcript_.is_empty())
    return usage_error("there is nothing to save yet", {"take the steps with `run` first"});
  const std::filesystem::path key = absolute_path(file).lexically_normal();
  // What was saved here may be brought up to date, unless it has been edited since.
  const bool is_ours = project_.saved.contains(key) && read_file(file) == project_.saved.at(key).text;
  HAG_TRY(check_replaceable(file, is_ours || arguments["force"].is_true()).map_error([](Error error) {
    error.hints = {"choose another name, or replace it with `force`"};
    return error;
  }));

  // A password that was written out must not take the name of a secret that has another value.
  std::map<std::string_view, Value> taken = interpreter_->console.variables();
  std::vector<std::string> given = secret_names(policy_.secrets);
  for (std::string& name : given) taken.try_emplace(name = lower_ascii(name));
  const repl::Transcript::Script script =
      transcript_.script(options_.page.secrets, interpreter_->watch.learnt(), taken);
  const std::string text = fitted_to_file(script.text, file, masked(arguments["test"].text_or_empty()));
  if (const auto checked = interpreter::load_program(file, text, interpreter_->library); !checked)
    return usage_error("the script would not run: " + checked.error().front().message,
                       checked.error().front().hints);
  HAG_TRY(write_file(file, text));
  project_.saved[key] = {text, script.secrets};

  Reply reply{.text = labelled("wrote", file.string()) + set_off(text), .is_clean = true};
  for (const std::string& remark : script.remarks) reply.text += labelled("note:", remark);
  if (!script.secrets.empty()) reply.text += "Until this server ends, `test` has that value.\n";
  reply.text += "Check with `test` that it passes from a new browser.\n";
  return reply;
}

}  // namespace hag::cli::mcp_server
