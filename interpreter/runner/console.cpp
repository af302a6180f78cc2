#include "interpreter/runner/console.hpp"

#include <algorithm>

#include "interpreter/check/lock.hpp"
#include "interpreter/eval/stack.hpp"
#include "interpreter/report/terminal.hpp"
#include "runtime/browser/context/context.hpp"

namespace hag::interpreter {
namespace {

Diagnostics tests_entered(const Module& entry) {
  Diagnostics found;
  for (const grammar::Statement& statement : entry.script.statements) {
    if (statement.as<grammar::Test>() == nullptr) continue;
    found.push_back({"a test cannot run at the prompt",
                     entry.script.source,
                     statement.span,
                     {"enter its steps, or put it in a file for `hag run`"}});
  }
  return found;
}

// Their calls have been checked already, so they take only a function that can be called as the old one was.
void pass_on_functions(const Module& entry, Module& earlier) {
  for (auto& [name, old] : earlier.functions) {
    const Declared<grammar::Function>& current = entry.functions.at(name);
    const auto stands_in = [](const grammar::TypeField& now, const grammar::TypeField& before) {
      return now.optional || !before.optional;
    };
    if (std::ranges::equal(current.declaration->parameters, old.declaration->parameters, stands_in))
      old = current;
  }
}

}  // namespace

Console::Console(RunEnvironment& environment, Host& host, Evaluator& evaluator, BrowserSlot& browser,
                 const Module& home, Program& entries)
    : environment_(environment),
      host_(host),
      evaluator_(evaluator),
      browser_(browser),
      entries_(entries),
      latest_(&home),
      inputs_(environment.options().inputs),
      own_options_(host.page_options, host.page_options),
      own_pages_(host.new_page, [this] { return open_page(); }),
      own_output_(
          host.write_line,
          [this](std::string_view line) { return write_output_line(line, host_.page_options.cancellation); }),
      no_healing_(host.locks.heals, false) {
  if (Page* lent = page()) {
    lent_options_ = lent->options();
    lent_observer_ = lent->context().observer;
  }
}

Console::~Console() {
  if (Page* lent = page(); lent != nullptr && lent_options_) {
    lent->context().options().listener = lent_options_->listener;
    lent->context().options().cancellation = lent_options_->cancellation;
    lent->context().observer = lent_observer_;
  } else {
    evaluator_.drop_page();
  }
}

void Console::follow(Listener listener, std::shared_ptr<browser::StepObserver> observer) {
  host_.page_options.listener = std::move(listener);
  observer_ = std::move(observer);
  if (Page* open = page()) adopt(*open);
}

void Console::use(const Cancellation& cancellation) {
  host_.page_options.cancellation = cancellation;
  evaluator_.pass_on_cancellation();
}

Result<Page> Console::open_page() {
  lent_options_.reset();
  Result<Page> opened = browser_.new_page(host_.page_options, false);
  if (opened) adopt(*opened);
  return opened;
}

// Any function may be called later, and ask what has happened since now.
void Console::adopt(Page& page) {
  page.context().options().listener = host_.page_options.listener;
  page.context().observer = observer_;
  for (const stdlib::Builtin& builtin : host_.library.functions) {
    if (builtin.prepare != nullptr) builtin.prepare(page);
  }
}

std::map<std::string_view, Value> Console::variables() {
  std::map<std::string_view, Value> all;
  for (const auto& [name, slot] : evaluator_.globals()[latest_->top_level()]) all[name] = slot.value;
  return all;
}

Console::Reply Console::refuse(Diagnostics problems, int status) const {
  for (Diagnostic& problem : problems) problem = environment_.masked(std::move(problem));
  return {std::move(problems), status};
}

Diagnostics Console::bind(const Program& entry) {
  Host host = host_;
  host.new_page = [] { return usage_error("a param's default cannot use the browser"); };
  auto bound = bind_inputs(entry, inputs_, host, evaluator_.globals());
  for (const grammar::Statement& statement : entry.main().script.statements) {
    const auto* secret = statement.as<grammar::Secret>();
    if (bound || secret == nullptr || !ask_for_secret) continue;
    inputs_.secrets[secret->name.text] = ask_for_secret(secret->name.text);
    bound = bind_inputs(entry, inputs_, host, evaluator_.globals());
  }
  if (!bound) return bound.error();
  evaluator_.globals() = std::move(*bound);
  return {};
}

void Console::add(Program entry) {
  latest_ = &entry.main();
  for (const auto& earlier : entries_.modules) {
    if (earlier->home != nullptr) pass_on_functions(*latest_, *earlier);
  }
  std::ranges::move(entry.modules, std::back_inserter(entries_.modules));
}

Console::Reply Console::enter(std::string text) {
  constexpr int wrong = static_cast<int>(ErrorKind::usage);
  std::vector<std::string_view> names;
  for (const auto& variable : evaluator_.globals()[latest_->top_level()]) names.push_back(variable.first);
  auto entry = load_entry(std::move(text), *latest_, std::move(names), host_.library);
  if (!entry) return refuse(entry.error(), wrong);
  Diagnostics problems = tests_entered(entry->main());
  if (problems.empty()) problems = bind(*entry);
  if (!problems.empty()) return refuse(std::move(problems), wrong);
  add(std::move(*entry));

  Result<std::optional<Value>> done = evaluator_.run_entry(*latest_);
  // The evaluator of a paused test keeps only the locks of that test's files.
  for (const auto& module : entries_.modules) {
    const Result<void> saved = module->lock ? module->lock->save() : Result<void>();
    if (!saved && done) return refuse({{saved.error().message}}, saved.error().exit_status());
  }
  if (done) return {.value = std::move(*done)};

  Error& error = done.error();
  if (Page* open = page(); open != nullptr && !open->context().driver().is_open()) {
    evaluator_.drop_page();
    error.hints.emplace_back("the next step starts a new browser");
  }
  return {{environment_.problem_from(error)}, error.exit_status()};
}

Result<void> with_console(const stdlib::Library& library, const RunOptions& options,
                          const std::function<void(Console&)>& work) {
  return run_on_threads(1, [&](int /*thread*/) {
    Reporter nobody;
    RunState state({}, nobody, options.page.cancellation);
    RunEnvironment environment(state, library, options);
    BrowserSlot browser(environment.options().browser);
    Host host = environment.host_for(0, options.page.results_folder / "repl");
    Program entries = load_program("<repl>", "", library).value();
    Evaluator evaluator(entries, host, {});
    Console console(environment, host, evaluator, browser, entries.main(), entries);
    work(console);
  });
}

}  // namespace hag::interpreter
