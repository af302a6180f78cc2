// Turns a syntax tree into a Flow.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "codegen/emit/typed/forms.hpp"
#include "codegen/import/imported.hpp"
#include "interpreter/check/lock.hpp"
#include "interpreter/check/program.hpp"

namespace hag::interpreter {

// Those that the flow reads, or assigns, and does not declare.
struct FreeNames {
  std::set<std::string> read;
  std::set<std::string> assigned;
};
FreeNames free_names_of(const ir::Flow& flow, const std::set<std::string>& declared = {});

class Exporter {
 public:
  Exporter(const Program& program, const stdlib::Library& library, bool copies_paging = false)
      : program_(program), library_(library), copies_paging_(copies_paging) {}

  codegen::Imported run() &&;
  // One locked body alone, followed by the functions that it needs. It reads `variables` by their names.
  ir::Flow flow_of_body(const Module& script, const LockedCode& code, const codegen::LockBody& lines,
                        const Value::Object& variables, const std::optional<Locator>& scope,
                        bool outputs_answer) &&;

 private:
  using Flow = ir::Flow;
  using Term = ir::Term;
  using Expression = grammar::Expression;

  // statements.cpp
  void add_inputs(const Module& module, Flow& flow);
  void add_hooks(grammar::Hook::When when, Flow& flow);
  void add_test(const grammar::Statement& statement, Flow& flow);
  void add_functions(Flow& flow);
  Flow flow_with_defaults(const Declared<grammar::Function>& function, size_t given);
  Flow flow_of(const grammar::Block& block);
  void add(const grammar::Statement& statement, Flow& flow);
  void add_form(const grammar::Statement& statement, Flow& flow);
  void add_try(const grammar::Try& attempt, Flow& flow);
  void add_loop(const grammar::For& loop, Flow& flow);
  void add_step(const grammar::StepStatement& step, Flow& flow);
  void add_value(const std::string& name, bool declares, const Expression& value, Flow& flow);
  void add_change(const grammar::Assignment& change, Flow& flow);
  void add_clues(const Expression& locator, size_t operand, ir::Act& act, Flow& flow);
  void add_comments(std::uint32_t before, Flow& flow);
  template <class Form>
  void append(Flow& flow, Form form) {
    flow.push_back({std::move(form), "", origin_});
  }
  void move_to(const Module& module, std::uint32_t offset);
  bool is_in_standard_module() const { return library_.modules.contains(module_->source().name()); }
  // With the statement's time limit, if it has one.
  Term limited(Term value) const;
  void add_awaited(const std::string& name, const grammar::Awaited& awaited, Flow& flow);

  // expressions.cpp
  Term term(const Expression& expression);
  // For an expression that is evaluated exactly once: an AI step in it may add its own steps to `flow`.
  Term term_after(Flow& flow, const Expression& expression);
  Term term_of(const grammar::Binary& binary);
  Term term_of(const grammar::Selector& selector);
  Term term_of(const grammar::StateTest& test);
  Term term_of(const grammar::FieldAccess& access);
  Term term_of(const grammar::Call& call);
  Term term_of(const grammar::Awaited& awaited);
  bool can_stand_apart(const Flow& flow) const;
  Term term_of(const grammar::Read& read);
  Term term_of(const grammar::ObjectLiteral& object);
  Term term_of(const grammar::Interpolation& text);
  Term term_of(const grammar::ListOperation& operation);
  Term term_of(const grammar::EveryPage& pages);
  Term call_to(const Declared<grammar::Function>& function, std::vector<Term> arguments);
  ir::LocatorTerm locator(const Expression& expression);
  // Inside the scope of the AI step whose body this is.
  Term scoped(Term target) const;
  static Term unsupported(std::string name) { return {ir::CallTerm{std::move(name)}}; }

  // parallel_loops.cpp
  Term term_of(const grammar::ParallelFor& loop);
  Term call_of(const grammar::ParallelFor& loop);

  // tools.cpp
  Term tool_call(const std::string& name, std::vector<Term> arguments);
  void connect(const Declared<grammar::McpServer>& server);
  // False if there is no statement for them to stand before.
  bool offer_tools();
  static Term check_of(const Declared<grammar::Function>& action);

  // ai_steps.cpp
  struct Body;
  Term term_of(const grammar::AiStep& step, bool is_negated = false);
  struct LockedBody {
    const LockedCode* code;
    codegen::LockBody lines;
  };
  static Body body_of(const grammar::Block& block, bool gives_answer);
  Term call_of(const Body& body, const std::string& name, const std::optional<Term>& scope);
  std::optional<Body> locked_body(const grammar::AiStep& step);
  Term inlined(const grammar::AiStep& step, const Body& body, bool is_negated);
  Term answer_of(const grammar::AiStep& step, const Body& body, Flow* before, bool is_negated);
  Term fitted(const grammar::AiStep& step, Term answer);
  Term model_call(const grammar::AiStep& step);
  Value schema_of(const grammar::AiStep& step) const;
  std::optional<Term> locked_locator(const std::string& source);

  const Program& program_;
  const stdlib::Library& library_;
  bool copies_paging_;
  const Module* paging_ = nullptr;
  bool is_for_recording_ = false;  // Which has none of the calls in forms.hpp.
  codegen::Imported imported_;
  // Each with a number of arguments. With fewer than all, it stands for one that works out the defaults.
  std::vector<std::pair<Declared<grammar::Function>, size_t>> called_;
  // Two files may each have one of a name.
  std::map<std::pair<const grammar::Function*, size_t>, std::string> names_;
  std::set<std::string> taken_names_;
  std::vector<const grammar::Statement*> hooks_;
  // For each function, the script's own line that first leads to it. That is the place of a standard one's
  // code.
  std::map<const grammar::Function*, std::string> standard_calls_;

  const Module* module_ = nullptr;
  size_t next_comment_ = 0;
  std::string origin_;
  std::optional<Term> within_;  // Of the statement.
  Flow* outer_ = nullptr;       // What the statement is about to be added to.
  bool has_read_ = false;       // Whether the statement has looked at the page, or called a function, so far.
  Flow* before_ = nullptr;      // See term_after().
  bool is_in_check_ = false;
  bool hides_page_ = false;  // Whether a variable is called `page`.
  bool is_in_each_ = false;
  const LockedBody* locked_ = nullptr;        // Set while the code is a lock's.
  std::map<std::string, Term> placeholders_;  // What the names of a lock's code stand for.
  std::optional<Term> scope_;
  std::set<std::string> items_;  // The variables of the loops, `where`s and `map`s that the code is in.
  int answers_ = 0;
  Flow bodies_;  // Those that have become functions.
};

}  // namespace hag::interpreter
