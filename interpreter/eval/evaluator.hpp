// Runs checked code: a script's top level, or one test.
#pragma once

#include <any>
#include <functional>
#include <hag/page.hpp>
#include <map>
#include <optional>

#include "interpreter/check/program.hpp"
#include "interpreter/check/scopes.hpp"
#include "interpreter/eval/errors.hpp"
#include "interpreter/eval/host.hpp"
#include "interpreter/eval/page_figures.hpp"
#include "interpreter/eval/variables.hpp"
#include "runtime/core/deadline.hpp"

namespace hag::interpreter {

class Worker;
struct LoopBasis;
struct LoopReach;

inline constexpr int max_call_depth = 10000;

class Evaluator {
 public:
  using Expression = grammar::Expression;
  using Span = grammar::Span;
  using Values = Value::List;
  using Work = std::function<Result<Value>()>;
  // The values behind a condition that did not hold.
  using Findings = std::vector<std::pair<Span, Value>>;

  enum class Flow { next, break_loop, continue_loop, leave };

  Evaluator(const Program& program, const Host& host, Globals globals);
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;
  ~Evaluator();

  Result<void> run_top_level();
  // With the file's `before each` blocks first. `row` matters only to a test that has rows.
  Result<void> run_test(const grammar::Test& test, const Value& row);
  // These follow either of the two. A hook is an `after each` or an `after all`.
  Result<void> run_hook(const grammar::Statement& statement);
  bool has_clean_up() const { return !clean_ups_.empty(); }
  Result<void> clean_up_one();
  Result<void> clean_up_all(Result<void> outcome);
  // For a top level whose clean-up another evaluator does later.
  Result<Leftovers> leave_over();
  void take_over(const Leftovers& left);
  // Evaluates a part of the test's first line.
  Result<Value> evaluate_for_row(const grammar::Test& test, const Value& row,
                                 const grammar::Expression& part);
  // Evaluates at the top level of `module`.
  Result<Value> evaluate_in(const Module& module, const grammar::Expression& expression);
  // Runs what was entered at a prompt, and gives the value of an expression that ends it.
  Result<std::optional<Value>> run_entry(const Module& entry);

  Globals& globals() { return globals_; }
  // Null unless the code has used the browser.
  Page* page_in_use() { return page_.get(); }
  // That, or else the page of another context.
  Page* any_page();
  // Runs `work` with the page on which the error arose as the one in use.
  void at_page_of(const Error& error, const std::function<void()>& work);
  // Call it when the host's has changed.
  void pass_on_cancellation();
  // Steps go to this page, which must outlive the evaluator, and not to a new one.
  void borrow_page(Page& page);
  // The next step gets a new one.
  void drop_page() { page_.reset(); }

  // The rest is for a LockPolicy, while the evaluator is calling it. Spans are in module().

  const Host& host() const { return host_; }
  const Program& program() const { return program_; }
  // The one whose code is running.
  const Module& module() const { return *frame_.module; }
  Place place_of(Span span) const;
  // The source text, on one line and masked.
  std::string excerpt(Span span) const;
  // The same, with each of those values, which are in order, in place of its source.
  std::string excerpt(Span span, const Findings& values) const;
  // These two give an error its origin.
  [[gnu::cold]] tl::unexpected<Error> fault(Span span, Error error) const;
  template <class T>
  Result<T> at(Span span, Result<T> result) const {
    if (!result) return fault(span, std::move(result.error()));
    return result;
  }

  Result<Flow> execute(const grammar::Statement& statement);
  [[gnu::always_inline]] inline Result<Value> evaluate(const Expression& expression);
  Result<Value> evaluate_as(const Expression& expression, std::string_view subject,
                            std::initializer_list<Value::Type> types);
  Result<bool> holds(const Expression& condition, std::string_view subject, Findings* findings = nullptr);
  // Its `return`, or its last line.
  Result<Value> body_value(const grammar::Block& body);
  // After a statement has given Flow::leave.
  Value take_returned() { return std::exchange(returned_, Value()); }
  Result<Value> call_builtin(const stdlib::Builtin& builtin, Values& arguments, const Expression& whole);

  // Runs `work` where the only names are `variables`, and `it` for the scope that locators look inside.
  Result<Value> in_sandbox(Sandbox& sandbox, const Value::Object& variables,
                           const std::optional<Locator>& scope, const Work& work);
  // For code that is not in the module that is running, but has its names.
  Result<Value> in_module(const Module& module, const Work& work);
  // Null if the running code has none of that name. In a sandbox, the top level's do not count.
  const Value* variable(std::string_view name);

  // The actions that `script` has, and with them, the tools of its servers and of the host. An error in an
  // action that a model must not be told of is left in `fatal`.
  std::vector<Tool> action_tools(const Module& script, std::optional<Error>& fatal);
  Result<std::vector<Tool>> model_tools(const Module& script, std::optional<Error>& fatal, Span span);

  // Opens it if need be.
  Result<Page*> page(Span span);
  // Those that the script or its settings have named. Secrets may go to these.
  const std::vector<std::string>& named_hosts();
  // Something has been done that a body must not do twice.
  void note_action();
  // Something that may change a page or a server, which a check must not do twice.
  void note_step();
  // Drops what a loop has read ahead.
  void read_afresh();
  // While it is set, each step and each call of a tool goes through it.
  agent::DoneSteps*& done_steps() { return done_steps_; }

  // What is left of the `within` that is in force. Nothing if the default holds.
  std::optional<Duration> time_allowed(Duration by_default) const;
  Result<void> check_time(Span span) const {
    return has_time_to_check() ? check_limits(span) : Result<void>();
  }
  // Under `within`, leaves half of the time for what follows.
  Result<Value> in_half_the_time(const Work& work);
  // A `within` that is in force goes on limiting the whole, but gives no step more than its usual time.
  Result<Value> with_usual_limits(const Work& work);

  // Three ways to run a body. In the first, it is tried again after a failure until it has acted.
  Result<Value> try_until_it_acts(Span span, const Work& work,
                                  std::vector<std::string>* steps_done = nullptr);
  Result<Value> run_once(const Work& work);
  Result<Value> look_once(const Work& work);  // Its reads do not wait.
  // Keeps anything until the outermost `expect` or `wait until` ends. Null outside one.
  std::any* memo_of_check();

 private:
  // What belongs to the function that is running.
  struct Frame {
    const Module* module;
    size_t floor = 0;             // Of its locals.
    std::optional<Locator> item;  // The match whose fields `each` is reading.
    Sandbox* sandbox = nullptr;   // Set while the code is a lock's.
  };

  // A `within` that is in force.
  struct Limit {
    Clock::time_point end;
    Duration total;
    bool replaces_defaults = true;  // Otherwise it only shortens them.
  };

  // An `expect`, a `wait until` or a body, which looks again until its time is up.
  struct Watch {
    Watch* outer = nullptr;
    Clock::time_point end;
    bool is_body = false;
    bool has_acted = false;
    bool has_stepped = false;
    std::vector<std::string> steps_done;
    std::any memo;
    std::optional<Locator> missed;  // What the latest read did not find.

    // If it cannot be run again, its reads wait as any others do.
    bool looks_again() const { return is_body ? !has_acted : !has_stepped; }
  };

  struct OtherContext {
    std::shared_ptr<Page> page;  // Null until it is used.
    PageFigures figures;
  };

  // evaluator.cpp: errors, time, variables and the page
  [[gnu::cold]] void keep_scene(Error& error) const;
  Result<void> as_part_of(const grammar::Test* test, const std::function<Result<void>()>& work);
  Result<void> in_group(GroupStarted::Kind kind, const std::string& name, Span span,
                        const std::function<Result<void>()>& work);
  Clock::time_point now() const {
    return Clock::now() - launch_time_ - host_.page_options.cancellation.time_paused();
  }
  Duration time_until(Clock::time_point end) const;
  Result<std::optional<Limit>> limit_from(const grammar::Child& within);
  // That of the running code, or of the lock for which std/paging is turning pages.
  Sandbox* sandbox() const { return frame_.sandbox != nullptr ? frame_.sandbox : calling_sandbox_; }
  Result<void> refuse_secret(const Value& value, Span span) const;
  bool has_time_to_check() const {
    return limit_ || sandbox() != nullptr || host_.page_options.cancellation.is_held_up();
  }
  Result<void> check_limits(Span span) const;
  Slot* find_variable(NameNumber name) {
    Slot* local = locals_.find(name, frame_.floor);
    return local != nullptr ? local : globals_.find(frame_.module->top_level(), name);
  }
  // Null unless it is a variable that has a value. Running any statement or call may move that.
  const Value* held_by(const Expression& expression) {
    const auto* variable = expression.as<grammar::Variable>();
    const Slot* slot = variable != nullptr ? find_variable(number_of(*variable)) : nullptr;
    return slot != nullptr ? &slot->value : nullptr;
  }
  [[gnu::cold]] tl::unexpected<Error> unset_variable(std::string_view name, Span span) const;
  void use_page(std::shared_ptr<Page> page);
  void name_host(std::string_view address);
  Result<void> note_file(const std::filesystem::path& folder, const Value& paths, FileUses::Use use,
                         Span span) const;

  // statements.cpp
  Result<Flow> execute(const grammar::Block& block);
  Result<Flow> execute_by_form(const grammar::Statement& statement);
  Result<Flow> execute_form(const grammar::StepStatement& step, Span span);
  Result<Flow> execute_form(const grammar::ExpressionStatement& statement, Span span);
  Result<Flow> execute_form(const grammar::Let& let, Span span);
  Result<Flow> execute_form(const grammar::Assignment& assignment, Span span);
  Result<void> add_keys(const Expression& part, Values& keys);
  Result<Flow> execute_form(const grammar::If& choice, Span span);
  Result<Flow> execute_form(const grammar::For& loop, Span span);
  Result<Flow> execute_form(const grammar::While& loop, Span span);
  Result<Flow> execute_form(const grammar::Return& statement, Span span);
  Result<Flow> execute_form(const grammar::Retry& retry, Span span);
  Result<Flow> execute_form(const grammar::Task& task, Span span);
  Result<void> write_result(const grammar::StepStatement& step, Span span);

  // clean_up.cpp
  Result<Flow> execute_form(const grammar::Try& attempt, Span span);
  Result<Flow> execute_catching(const grammar::Try& attempt);
  Result<Flow> execute_form(const grammar::CleanUp& clean_up, Span span);
  Result<void> run_block(const grammar::Block& block);
  Result<void> run_last_clean_up();
  Result<void> with_own_time(const std::function<Result<void>()>& work);

  // contexts.cpp
  Result<Flow> execute_form(const grammar::Context& context, Span span);
  Result<void> in_context(const std::string& name, Span span, const std::function<Result<void>()>& work);
  void switch_context(const std::string& name);
  void enter_page();
  Result<void> open_page(Span span);
  [[gnu::cold]] void name_context(Error& error) const;

  // sessions.cpp
  Result<Flow> execute_form(const grammar::Session& session, Span span);
  Result<Value> sign_in(const grammar::Session& session, const std::string& name, Span span);

  // expressions.cpp
  Result<Value> evaluate_by_form(const Expression& expression);
  Result<bool> holds_by_form(const Expression& condition, std::string_view subject, Findings* findings);
  Result<Value> observe(const Expression& part, Findings* findings);
  Result<Value> operate(const grammar::Binary& binary, Span span, Findings* findings);
  Result<Value> combine(grammar::Operator op, Span span, Value left, const Value& right);
  Result<Value> combine_guarded(grammar::Operator op, Span span, Value left, const Value& right);
  Result<Value> evaluate_form(const grammar::Interpolation& text, const Expression& whole,
                              Values* inserted = nullptr);
  Result<Value> evaluate_form(const grammar::ListLiteral& list, const Expression& whole);
  Result<Value> evaluate_form(const grammar::ObjectLiteral& object, const Expression& whole);
  Result<Value> evaluate_form(const grammar::FieldAccess& access, const Expression& whole);
  Result<Value> evaluate_form(const grammar::IndexAccess& access, const Expression& whole);
  Result<Value> evaluate_form(const grammar::Parenthesized& group, const Expression& whole);
  Result<Value> evaluate_form(const grammar::Unary& unary, const Expression& whole);
  Result<Value> evaluate_form(const grammar::Binary& binary, const Expression& whole);
  Result<Value> evaluate_form(const grammar::EndOf& end, const Expression& whole);
  Result<Value> evaluate_form(const grammar::Selector& selector, const Expression& whole);

  // lists.cpp
  // Is given each item in turn, and says whether to go on.
  using Round = std::function<Result<bool>(Value)>;
  Result<Value> evaluate_form(const grammar::ListOperation& operation, const Expression& whole);
  Result<bool> has_cells(const std::vector<const Expression*>& cells);
  Result<Value> evaluate_form(const grammar::EveryPage& pages, const Expression& whole);
  Result<void> turn_pages(const grammar::EveryPage& pages, Span span, const Round& round);
  Result<Value> page_limit(const grammar::EveryPage& pages);
  Result<Value> map_pages(const grammar::ListOperation& operation);

  // parallel_loops.cpp
  class ItemRunner;
  Result<Value> evaluate_form(const grammar::ParallelFor& loop, const Expression& whole);
  Result<Values> items_of(const grammar::ParallelFor& loop);
  LoopBasis basis_of(const LoopReach& reach);

  // calls.cpp
  struct Callee;
  Result<Value> evaluate_form(const grammar::Call& call, const Expression& whole);
  Result<Value> call_outside(const grammar::Call& call, const Expression& whole,
                             const stdlib::Builtin* builtin);
  Result<Value> call_own(const grammar::Call& call, Span span, const Declared<grammar::Function>& function);
  [[gnu::cold]] tl::unexpected<Error> too_deep(const grammar::Call& call, Span span) const;
  [[gnu::cold]] void name_caller(Error& error, const grammar::Call& call, Span span) const;
  Result<void> admit_action(const Declared<grammar::Function>& action, size_t floor, Span span);
  // In these two, the arguments are the locals from `floor` on.
  Result<Value> run_function(const Declared<grammar::Function>& function, size_t floor);
  Result<Value> run_standard(const Declared<grammar::Function>& function, size_t floor, Span span);
  Result<Value> call_standard(const Declared<grammar::Function>& function, Values arguments, Span span);
  Result<void> note_effect(const stdlib::Builtin& builtin, const Values& arguments, Span span);
  Result<Value> call_function(const Declared<grammar::Function>& function, Values arguments);

  // requests.cpp
  Result<void> may_request(const std::string& address, bool has_secret) const;

  // tool_calls.cpp
  // Calls a tool of the host or of a server, by the name that a script uses and with an object of arguments.
  Result<Value> call_tool(const std::string& name, const Value& arguments, Span span);
  Result<std::vector<Tool>> server_tools(std::string_view name, Span span);

  // page_steps.cpp
  Result<void> perform(const grammar::StepStatement& statement, Span span);
  Result<bool> comes(const Step& step, const Locator& target, Span span);
  Result<bool> is_present(const Locator& target, Span span);
  Result<Value> read(Query query, Span span);
  Result<Value> read_locator(Query query, const Expression& locator, std::string_view subject);
  Value scoped(Value value) const;
  Result<Value> evaluate_form(const grammar::Read& read, const Expression& whole);
  Result<Value> evaluate_form(const grammar::StateTest& test, const Expression& whole);
  Result<Value> evaluate_form(const grammar::JavaScript& script, const Expression& whole);
  Result<Value> evaluate_form(const grammar::Each& each, const Expression& whole);
  Result<Value> evaluate_form(const grammar::Awaited& awaited, const Expression& whole);

  // watching.cpp
  Result<void> expect(const grammar::StepStatement& step, Span span);
  // Without a `message` that they spell out, which is evaluated only if the check fails.
  Result<Value> options_of_check(const grammar::StepStatement& step);
  void tell_message(const grammar::StepStatement& step, const Value& options, Error& error);
  Result<Value> look_at(const Expression& condition, std::string_view subject);
  // Keeps the value if the check that is running shows that part by its value.
  void note_wording(const Expression& part, const Value& value);
  std::string worded(Span span) const;
  Result<Value> keep_trying(Watch& watch, Span span, const Work& attempt);

  // ai_steps.cpp
  Result<Value> evaluate_form(const grammar::AiStep& step, const Expression& whole);
  Result<AiRequest> prepare(const grammar::AiStep& step);

  const Program& program_;
  const Host& host_;
  Globals globals_;
  Locals locals_;
  Frame frame_;
  const grammar::Test* test_ = nullptr;
  bool is_top_level_ = false;  // Whether `let` makes a global.
  int call_depth_ = 0;
  std::optional<Place> standard_call_;  // While a standard module runs, the place of the script's call.
  Sandbox* calling_sandbox_ = nullptr;
  Value returned_;
  std::vector<Error> soft_failures_;  // Of checks that let the test go on.

  Worker* worker_ = nullptr;  // If it runs the items of a `parallel for`.
  std::vector<std::string> finished_checkpoints_;
  std::shared_ptr<Page> page_;
  PageFigures figures_;
  std::string context_;  // The name of the one that these two belong to. Empty for the test's own.
  std::map<std::string, OtherContext> other_contexts_;
  int next_ref_ = 0;  // Of the context that was left last.
  std::map<std::string, Value> left_sessions_;
  std::vector<DueCleanUp> clean_ups_;
  bool may_be_caught_ = false;  // A failure, by `catch`, `retry` or an AI step.
  bool is_at_prompt_ = false;
  std::vector<std::string> named_hosts_;
  Clock::duration launch_time_{};  // Spent waiting for the browser or a server, which no time limit counts.
  std::optional<Limit> limit_;
  Watch* watch_ = nullptr;
  std::vector<std::pair<const Expression*, Value>>* wordings_ = nullptr;  // See note_wording().
  agent::DoneSteps* done_steps_ = nullptr;
  bool in_each_ = false;
  bool in_session_ = false;
  size_t null_reads_ = 0;
  size_t contacts_ = 0;  // With anything that may differ next time: the page, a file, an outer variable.

  std::unique_ptr<LockPolicy> lock_policy_;
};

// The commonest forms are told apart in the caller, which spares a jump through a table.
Result<Value> Evaluator::evaluate(const Expression& expression) {
  if (const Value* held = held_by(expression)) return *held;
  if (const auto* number = expression.as<grammar::NumberLiteral>(); number && number->long_digits.empty())
    return number->value;
  if (const auto* binary = expression.as<grammar::Binary>()) return evaluate_form(*binary, expression);
  if (const auto* call = expression.as<grammar::Call>()) return evaluate_form(*call, expression);
  return evaluate_by_form(expression);
}

}  // namespace hag::interpreter
