// Runs checked code: a script's top level, or one test.
#pragma once

#include <functional>
#include <hag/page.hpp>
#include <map>
#include <optional>
#include <unordered_map>

#include "interpreter/check/lock.hpp"
#include "interpreter/check/program.hpp"
#include "interpreter/check/scopes.hpp"
#include "interpreter/eval/redactor.hpp"
#include "interpreter/lock/placeholders.hpp"
#include "runtime/agent/agent.hpp"
#include "runtime/browser/context/heal_request.hpp"
#include "runtime/core/deadline.hpp"

namespace hag::interpreter {

inline constexpr int max_call_depth = 10000;

// What a statement could see, besides the top level of its file.
struct Scene {
  const Module* module;
  std::map<std::string_view, Value> locals;
};

// An error, and where in a script it arose.
struct Fault {
  Error error;
  const Module* module = nullptr;
  grammar::Span span;
  bool is_about_null = false;  // A null stood where it cannot be used.
  bool ends_run = false;       // Nothing may catch it, and no other test should start.
  int callers_named = 0;
  bool is_skip = false;                // Not an error at all: the message is why the test does not go on.
  std::shared_ptr<const Scene> scene;  // Of the statement, if the host keeps scenes.

  // Only these are tried again, caught, or passed to a model.
  bool is_failure() const { return error.kind == ErrorKind::failure && !ends_run; }
};

template <class T>
using Outcome = tl::expected<T, Fault>;

struct Slot {
  Value value;
  size_t assignments = 0;
  std::optional<Value>* rescue = nullptr;  // If set, where the next assignment must leave the old value.
};

// The top-level variables of each file.
using Globals = std::map<const Module*, std::unordered_map<std::string_view, Slot>>;

class Servers;
class Sessions;

// The world outside the script.
struct Host {
  const stdlib::Library& library;
  Redactor& redactor;
  const agent::Agent& agent;
  Servers* servers;
  bool frozen;
  bool updates;  // Steps that are marked as needing a model get another try at a body.
  bool heals;    // Locators that a person wrote heal too.
  std::vector<std::string> allowed_hosts;
  PageOptions page_options;
  std::function<Result<Page>()> new_page;
  std::function<Result<void>()> check_model;  // Whether one is set; makes no request.
  std::function<Result<void>(std::string_view line)> write_line;
  bool writes_to_terminal;
  // If set, takes the value of each `print` and `output`, masked, in place of write_line.
  std::function<void(std::string_view verb, const Value& value)> keep_result;
  Sessions* sessions = nullptr;
  bool keeps_scenes = false;
};

class Evaluator {
 public:
  Evaluator(const Program& program, const Host& host, Globals globals);

  Outcome<void> run_top_level();
  // With the file's `before each` blocks first. `row` matters only to a test that has rows.
  Outcome<void> run_test(const grammar::Test& test, const Value& row);
  Outcome<void> clean_up_after(const grammar::Test& test, const grammar::Hook& hook);
  // Evaluates a part of the test's first line.
  Outcome<Value> evaluate_for_row(const grammar::Test& test, const Value& row,
                                  const grammar::Expression& part);
  // Evaluates at the top level of `module`.
  Outcome<Value> evaluate_in(const Module& module, const grammar::Expression& expression);
  // Runs what was entered at a prompt, and gives the value of an expression that ends it.
  Outcome<std::optional<Value>> run_entry(const Module& entry);

  Globals& globals() { return globals_; }
  // Null unless the code has used the browser.
  Page* page_in_use() { return page_ ? &*page_ : nullptr; }
  // The next step gets a new one.
  void drop_page() { page_.reset(); }

 private:
  using Expression = grammar::Expression;
  using Span = grammar::Span;
  using Values = Value::List;

  enum class Flow { next, break_loop, continue_loop, leave };

  struct AiRequest;
  struct Replay;
  struct Target;

  // What belongs to the function that is running.
  struct Frame {
    const Module* module;
    size_t floor = 0;             // Of its locals.
    std::optional<Locator> item;  // The match whose fields `each` is reading.
    Replay* replay = nullptr;     // Set while the code is a lock's.
  };

  // A `within` that is in force.
  struct Limit {
    Clock::time_point end;
    Duration total;
    bool replaces_defaults = true;  // Otherwise it only shortens them.
  };

  struct Asked {
    std::string page_version;
    Outcome<Value> answer;
    int times = 0;
  };

  // An `expect`, a `wait until` or a body, which looks again until its time is up.
  struct Watch {
    Watch* outer = nullptr;
    Clock::time_point end;
    bool is_body = false;
    bool has_acted = false;
    std::vector<std::string> steps_done;
    std::map<std::pair<const grammar::AiStep*, std::string>, Asked> asked;

    // A body that has acted cannot be run again, so its reads wait as any others do.
    bool looks_again() const { return !is_body || !has_acted; }
  };

  // How often a locator has led to an element.
  struct Visits {
    int count = 0;
    bool is_learning = false;  // One of them was a first sight, and so are those that follow.
  };

  // The values behind a condition that did not hold.
  using Findings = std::vector<std::pair<Span, Value>>;

  // evaluator.cpp: errors, time, variables and the page
  tl::unexpected<Fault> fault(Span span, Error error, bool is_about_null = false) const;
  template <class T>
  Outcome<T> at(Span span, Result<T> result) const {
    if (!result) return fault(span, std::move(result.error()));
    if constexpr (std::is_void_v<T>) {
      return {};
    } else {
      return std::move(*result);
    }
  }
  Fault with_scene(Fault problem) const;
  Place place_of(Span span) const;
  std::string excerpt(Span span) const;
  Error masked(Error error) const;
  void emit(const Event& event) const;
  Outcome<void> as_caller(const std::string& test, const std::function<Outcome<void>()>& work);
  Outcome<void> in_group(GroupStarted::Kind kind, const std::string& name, Span span,
                         const std::function<Outcome<void>()>& work);
  Clock::time_point now() const {
    return Clock::now() - launch_time_ - host_.page_options.cancellation.time_paused();
  }
  Duration time_until(Clock::time_point end) const;
  Outcome<std::optional<Limit>> limit_from(const grammar::Child& within);
  std::optional<Duration> time_allowed(Duration by_default) const;
  Outcome<void> check_time(Span span) const;
  Slot* find_variable(std::string_view name);
  tl::unexpected<Fault> unset_variable(std::string_view name, Span span) const;
  Outcome<Page*> page(Span span);
  void note_action();

  // statements.cpp
  Outcome<Flow> execute(const grammar::Statement& statement);
  Outcome<Flow> execute(const grammar::Block& block);
  Outcome<Flow> execute_form(const grammar::StepStatement& step, Span span);
  Outcome<Flow> execute_form(const grammar::ExpressionStatement& statement, Span span);
  Outcome<Flow> execute_form(const grammar::Let& let, Span span);
  Outcome<Flow> execute_form(const grammar::Assignment& assignment, Span span);
  Outcome<Flow> execute_form(const grammar::If& choice, Span span);
  Outcome<Flow> execute_form(const grammar::For& loop, Span span);
  Outcome<Flow> execute_form(const grammar::While& loop, Span span);
  Outcome<Flow> execute_form(const grammar::Return& statement, Span span);
  Outcome<Flow> execute_form(const grammar::Retry& retry, Span span);
  Outcome<Flow> execute_form(const grammar::Try& attempt, Span span);
  Outcome<Flow> execute_form(const grammar::Task& task, Span span);
  Outcome<Value> evaluate_replacing(Slot& slot, const grammar::Assignment& assignment);
  Outcome<void> write_result(const grammar::StepStatement& step, Span span);

  // sessions.cpp
  Outcome<Flow> execute_form(const grammar::Session& session, Span span);
  Outcome<Value> sign_in(const grammar::Session& session, Span span);

  // expressions.cpp
  Outcome<Value> evaluate(const Expression& expression);
  Outcome<Value> evaluate_as(const Expression& expression, std::string_view subject,
                             std::initializer_list<Value::Type> types);
  Outcome<bool> holds(const Expression& condition, std::string_view subject, Findings* findings = nullptr);
  Outcome<Value> combine(const Expression& binary, Value left, const Value& right);
  Outcome<Value> evaluate_form(const grammar::Interpolation& text, const Expression& whole,
                               Values* inserted = nullptr);
  Outcome<Value> evaluate_form(const grammar::ListLiteral& list, const Expression& whole);
  Outcome<Value> evaluate_form(const grammar::ObjectLiteral& object, const Expression& whole);
  Outcome<Value> evaluate_form(const grammar::Variable& variable, const Expression& whole);
  Outcome<Value> evaluate_form(const grammar::FieldAccess& access, const Expression& whole);
  Outcome<Value> evaluate_form(const grammar::IndexAccess& access, const Expression& whole);
  Outcome<Value> evaluate_form(const grammar::Parenthesized& group, const Expression& whole);
  Outcome<Value> evaluate_form(const grammar::Unary& unary, const Expression& whole);
  Outcome<Value> evaluate_form(const grammar::Binary& binary, const Expression& whole);
  Outcome<Value> evaluate_form(const grammar::EndOf& end, const Expression& whole);
  Outcome<Value> evaluate_form(const grammar::Selector& selector, const Expression& whole);

  // calls.cpp
  Outcome<Value> evaluate_form(const grammar::Call& call, const Expression& whole, Slot* replaced = nullptr);
  Outcome<Value> call_function(const Declared<grammar::Function>& function, Values arguments);
  Outcome<Value> call_builtin(const stdlib::Builtin& builtin, Values& arguments, const Expression& whole);
  Outcome<Value> call_action(const std::string& name, const Value& arguments, Span span);
  std::vector<Tool> action_tools(std::optional<Fault>& fatal);

  // requests.cpp
  Result<void> may_request(const std::string& address, bool has_secret) const;

  // tool_calls.cpp
  // Calls an action, or a server's tool, by the name that a script uses and with an object of arguments.
  Outcome<Value> call_tool(const std::string& name, const Value& arguments, Span span);
  Outcome<std::vector<Tool>> server_tools(std::string_view name, Span span);
  Outcome<std::vector<Tool>> model_tools(std::optional<Fault>& fatal, Span span);

  // page_steps.cpp
  Outcome<void> perform(const grammar::StepStatement& statement, Span span);
  Outcome<Value> read(Query query, Span span);
  Outcome<Value> read_locator(Query query, const Expression& locator, std::string_view subject);
  Value scoped(Value value) const;
  Outcome<Value> evaluate_form(const grammar::Read& read, const Expression& whole);
  Outcome<Value> evaluate_form(const grammar::StateTest& test, const Expression& whole);
  Outcome<Value> evaluate_form(const grammar::JavaScript& script, const Expression& whole);
  Outcome<Value> evaluate_form(const grammar::Each& each, const Expression& whole);
  Outcome<Value> evaluate_form(const grammar::Awaited& awaited, const Expression& whole);

  // watching.cpp
  Outcome<void> expect(const grammar::StepStatement& step, Span span);
  Outcome<Value> keep_trying(Watch& watch, Span span, const std::function<Outcome<Value>()>& attempt);

  // ai_steps.cpp
  void name_host(std::string_view address);
  Outcome<Value> evaluate_form(const grammar::AiStep& step, const Expression& whole);
  Outcome<AiRequest> prepare(const grammar::AiStep& step);
  Outcome<Value> fulfil(AiRequest& request);
  bool can_ask_model() const;
  std::optional<Limit> limit_before_model() const;
  Outcome<Value> hand_to_model(AiRequest& request, const std::string& reason);
  Outcome<Value> take_over(AiRequest& request, Fault problem);
  Outcome<Value> run_body(AiRequest& request);
  Outcome<Value> body_value(const grammar::Block& body);
  Asked* asked_before(const AiRequest& request);
  Outcome<Value> ask_model(AiRequest& request);

  // locking.cpp
  Outcome<Value> fulfil_from_lock(AiRequest& request);
  Outcome<std::vector<codegen::LockLine>> lines_to_keep(const AiRequest& request, Replay& replay);
  Outcome<void> keep_in_lock(const AiRequest& request, Replay& replay, LockKey key,
                             const std::optional<Locked>& known);

  // replay.cpp
  Replay new_replay(Span span, Variables variables) const;
  Outcome<Value> apart(Replay& replay, const std::function<Outcome<Value>()>& work);
  Outcome<Value> with_code(const std::string& source,
                           const std::function<Outcome<Value>(const LockedCode&)>& work);
  Outcome<Value> run_locked(AiRequest& request, Replay& replay, bool wants_answer);
  Outcome<const std::string*> run_locked_lines(const AiRequest& request, Replay& replay);
  Outcome<Value> answer_shown_by(const codegen::LockLine& line);
  Outcome<Value> weigh_evidence(const Replay& replay);
  Result<void> guard_page(Replay& replay, bool watches_typing);
  Variables variables_for(const grammar::Expression& locator, const Value& fingerprint);
  Result<void> perform_locked(const grammar::StepStatement& statement, Step& step);
  Outcome<Value> call_from_lock(const std::string& name, Values& arguments, const Expression& whole);

  // healing.cpp
  Outcome<void> perform_healing(const grammar::StepStatement& statement, Step& step, Span blamed);
  Outcome<std::optional<Target>> heal_target(const Expression& locator, size_t operand, const Value& written);
  Outcome<void> aim(const Target& target, Step& step, browser::HealRequest& heal);
  Result<browser::ElementDescriptor> ask_for_element(const Target& target, const Step& step,
                                                     const browser::HealRequest& heal);
  Result<void> perform_for_model(const Step& step, browser::HealRequests& heals);
  void conclude_healing(const Target& target, const Step& step, const browser::HealRequest& heal);
  void report_heal(Healed::By by, const Value& before, const Value& old_look,
                   const browser::ElementDescriptor& after, const Place& place) const;
  Value look_of(const Target& target, const browser::ElementDescriptor& seen) const;
  void learn(const Target& target, const browser::ElementDescriptor& seen);
  Outcome<void> save_locks();

  const Program& program_;
  const Host& host_;
  Globals globals_;
  std::set<std::string> locked_names_;  // The names of locals that no script spells out.
  Scopes<Slot> locals_;
  Frame frame_;
  bool is_top_level_ = false;  // Whether `let` makes a global.
  int call_depth_ = 0;
  std::optional<Place> standard_call_;  // While a standard module runs, the place of the script's call.
  Value returned_;
  std::vector<Fault> soft_failures_;  // Of checks that let the test go on.

  std::string caller_;  // The test or script that is running, as a lock names it.
  std::map<std::pair<const LocatorAnchor*, std::string>, Visits> visits_;  // By site and values.

  std::optional<Page> page_;
  std::vector<std::string> named_hosts_;
  Clock::duration launch_time_{};  // Spent waiting for the browser or a server, which no time limit counts.
  std::optional<Limit> limit_;
  Watch* watch_ = nullptr;
  bool in_each_ = false;
  bool in_session_ = false;
  size_t null_reads_ = 0;
  size_t contacts_ = 0;  // With anything that may differ next time: the page, a file, an outer variable.
};

}  // namespace hag::interpreter
