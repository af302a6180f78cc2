// The walk over a script that check_module makes. Its halves are statements.cpp and expressions.cpp.
#pragma once

#include <unordered_set>

#include "interpreter/check/program.hpp"
#include "interpreter/check/scopes.hpp"
#include "interpreter/check/types.hpp"

namespace hag::interpreter::checking {

// In a namespace of its own, so that it does not reach the other files of a unity build.
using namespace grammar;

class Checker {
 public:
  Checker(Module& module, const stdlib::Library& library, Diagnostics& problems)
      : module_(module), library_(library), problems_(problems), types_(module, problems) {}

  void check_script();

 private:
  // Where the statements being checked stand.
  struct Setting {
    bool can_return = false;
    bool in_loop = false;
    bool in_function = false;
    bool describes_server = false;
    bool in_item = false;       // The nearest loop is a `parallel for`.
    bool ends_item = false;     // A `return` would end an item of one.
    bool drops_result = false;  // And nothing takes that loop's value.
    bool in_finally = false;
  };

  struct Uses {
    bool is_changed = false;
    std::optional<Span> in_clean_up;  // The first.
  };

  void report(Span span, std::string message, std::vector<std::string> hints = {}) {
    problems_.push_back({std::move(message), module_.script.source, span, std::move(hints)});
  }

  template <class T>
  void report_if_error(Span span, const Result<T>& result) {
    if (!result) report(span, result.error().message, result.error().hints);
  }

  void declare(std::string_view name) {
    uses_.resize(names_.size());
    uses_.emplace_back();
    names_.declare(name, names_.size());
  }

  // statements.cpp
  void check_hooks_have_tests();
  void check_statement(const Statement& statement, bool is_top_level = false);
  void check_block(const Block& block, bool is_body = false);
  void check_loop(const Block& block);
  void check_options(const Child& options, std::string_view verb, const std::vector<std::string>& known);
  void check_input(const Name& name);
  void check_form(const StepStatement& step);
  void check_form(const ExpressionStatement& statement);
  void check_form(const Let& let);
  void check_form(const Assignment& assignment);
  void check_form(const If& choice);
  void check_form(const For& loop);
  void check_form(const While& loop);
  void check_form(const Return& statement);
  void check_form(const Retry& retry);
  void check_form(const Task& task);
  void check_form(const Session& session);
  void check_form(const Hook& hook);
  void check_form(const Test& test);
  void check_form(const Param& param);
  void check_form(const Secret& secret);
  void check_form(const Schema& schema);
  void check_form(const Function& function);
  void check_form(const McpServer& server);

  // What has no parts and cannot be wrong.
  template <class Form>
  requires std::is_empty_v<Form> || std::is_same_v<Form, Import> || std::is_same_v<Form, BooleanLiteral> ||
      std::is_same_v<Form, NumberLiteral> || std::is_same_v<Form, DurationLiteral> ||
      std::is_same_v<Form, TextLiteral>
  void check_form(const Form& /*form*/) {}

  // clean_up.cpp
  void check_form(const Try& attempt);
  void check_form(const Context& context);
  void check_form(const CleanUp& clean_up);
  void note_use(std::string_view name, size_t rank, Span span);
  void note_change(const Name& name);
  void report_change(std::string_view name, Span use);

  // expressions.cpp
  void check(const Child& expression);
  void check(const std::vector<Child>& expressions);

  template <class... Parts>
  void check_parts(const Parts&... parts) {
    (check(parts), ...);
  }

  void check_form(const Interpolation& text);
  void check_form(const ListLiteral& list);
  void check_form(const IndexAccess& access);
  void check_form(const Parenthesized& group);
  void check_form(const Unary& unary);
  void check_form(const Binary& binary);
  void check_form(const EndOf& end);
  void check_form(const StateTest& test);
  void check_form(const Read& read);
  void check_form(const JavaScript& script);
  void check_form(const Variable& variable);
  void check_form(const PatternLiteral& pattern);
  void check_form(const ObjectLiteral& object);
  void check_form(const FieldAccess& access);
  void check_form(const Selector& selector);
  void check_form(const Each& each);
  void check_form(const ListOperation& operation);
  void check_items(const Child& items);
  void check_form(const EveryPage& pages);
  void check_form(const ParallelFor& loop);
  void check_form(const Awaited& awaited);
  void check_form(const AiStep& step);
  void check_form(const Call& call);
  void check_tool_call(const Call& call);
  void check_option_names(const Call& call, const stdlib::Builtin& builtin);
  void check_arity(const Call& call, const auto& parameters, const auto& written);
  std::vector<std::string> function_hints(const std::string& name) const;
  void check_variable(const std::string& name, Span span, const std::string& last_resort = "");

  Module& module_;
  const stdlib::Library& library_;
  Diagnostics& problems_;
  TypeTranslator types_;
  Scopes<size_t> names_;  // Each with how many came before it.
  size_t top_level_names_ = 0;
  size_t session_floor_ = 0;   // How many names came before the `session` that is being checked.
  size_t clean_up_floor_ = 0;  // Likewise.
  bool in_session_ = false;
  std::vector<Uses> uses_;  // In the order of the names.
  Setting setting_;
  bool shows_value_ = false;                // The statement stands alone at a prompt.
  const ParallelFor* lone_loop_ = nullptr;  // The last that stood as a statement.
  Span span_;                               // Of the expression or the statement being checked.
  std::unordered_set<std::string_view> inputs_;
  std::unordered_set<std::string_view> test_names_;
};

}  // namespace hag::interpreter::checking
