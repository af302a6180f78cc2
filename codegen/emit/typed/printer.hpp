// What the writers of C++ and TypeScript share: names, operators, branches, and refusals.
#pragma once

#include <hag/error.hpp>
#include <map>
#include <string>
#include <vector>

#include "codegen/emit/typed/forms.hpp"
#include "codegen/emit/typed/outline.hpp"
#include "codegen/emit/typed/secret_flow.hpp"
#include "codegen/emit/typed/source_text.hpp"

namespace hag::codegen {

// An expression in the target language.
struct Code {
  // The tightest first. Compilers warn of `a && b || c` and `!a == b`, so those count as loose.
  enum class Binding { primary, prefix, product, sum, comparison, conjunction, loose };

  std::string text;
  Binding binding = Binding::primary;

  // In parentheses if it binds less tightly than `loosest`.
  std::string as(Binding loosest) const { return binding > loosest ? "(" + text + ")" : text; }
  std::string receiver() const { return as(Binding::primary); }
};

// Refusals do not stop the printing, so that one error can list them all.
class Printer {
 public:
  virtual ~Printer() = default;

 protected:
  using Term = ir::Term;
  using Flow = ir::Flow;
  using Binding = Code::Binding;

  struct Dialect {
    std::string_view language;
    std::vector<std::string_view> helpers;
    std::string_view taken;        // With a space before and after each name that a variable may not have.
    std::string_view flag_type;    // What starts the declaration of a boolean that changes.
    std::string_view bare_return;  // With no value.
    bool has_own_values = false;   // hag's, which keep the marks of secrets and the digits of long integers.
  };

  // A variable that holds the function's result, once a callback has given it one.
  struct Holder {
    std::string declaration;
    std::string is_set;
    std::string value;
  };

  Printer(const ir::Recording& recording, const Dialect& dialect);

  virtual Code code_of(const Term& term) = 0;
  // For a place that takes only that shape.
  virtual Code code_as(const Term& term, Shape wanted) = 0;
  // A declaration up to its "=".
  virtual std::string declaration(const std::string& name, const std::string& spelling) const = 0;

  virtual void print(const ir::Act& act) = 0;
  virtual void print(const ir::Block& block) = 0;
  virtual void print(const ir::Try& attempt) = 0;
  virtual void print(const ir::Fail& fail) = 0;
  virtual Holder holder_named(const std::string& name) const = 0;
  // Runs it for its effect.
  virtual void print_alone(const Term& term) = 0;

  void print(const ir::Let& let);
  void print(const ir::If& choice);
  void print(const ir::Jump& jump);
  void print(const ir::AiStep& step);
  void print(const ir::CallTerm& call) { print_alone({call}); }
  void print(const ir::Function& /*function*/) { refuse("a function inside a block"); }
  void print(std::monostate /*comment*/) {}
  void print(const ir::Statement& statement);
  // In a scope of its own.
  void print(const Flow& flow);
  void print_loop_body(const Flow& flow);
  // Prints the flow as a function that something else calls. Its jumps are noted in variables, and made after
  // `tail`. One that is a round of a loop gives whether to go on.
  void print_callback(const std::string& head, const Flow& flow, const std::string& tail,
                      bool is_round = false);
  // The top-level statements of a case.
  void print_top_level(const Case& one);
  // Its test's, up to the first `after each`.
  void print_test(const Case& one);
  static std::vector<const Flow*> clean_ups_of(const Case& one);
  // How many more times a test that fails is run.
  int retries_of(const Case& one);
  // What that is computed from instead, if anything.
  const Term* computed_options_of(const Case& one);

  Code binary(const Code& left, std::string_view op, const Code& right, Binding binding) const;
  // Nothing for an operator that is not `and`, `or` or `not`.
  std::optional<Code> logic(const ir::Operation& operation);
  // A check's condition, with the operator "not contains", which refuses a list that cannot have the value.
  Term as_checked(Term condition) const;
  // The locators that a field of `each` is null without.
  std::vector<const Term*> needed_by(const ir::Field& field, const ir::Operation& each) const;
  static bool mentions_item(const Term& term);
  // The rule of `map`; for `where`, with what leaves out the rows that lack a cell which it names.
  static Term rule_of(const ir::Operation& operation);

  // "TYPE name = " for a variable that is new, or "name = " for one that functions share. Call it after
  // making the code of the value, which may read an earlier variable of that name.
  std::string introduce(const std::string& name);
  std::string declare(const std::string& name);
  std::string name_of(const std::string& name) const;
  bool is_declared(const std::string& name) const;
  // Those of the variables in scope for which a fingerprint has a `${name}`.
  ir::ObjectTerm variables_for_blanks(const std::string& json) const;
  bool is_shared(const std::string& name) const;
  // Its spelling, or if it may have no value yet, a call of the helper `check` on that and its name.
  std::string reading_of(const ir::Variable& variable, const std::string& check);
  // A name of the writer's own, which lasts to the end of the scope.
  std::string temporary(const std::string& stem);
  void alias(const std::string& name, const std::string& spelling) { scopes_.back().names[name] = spelling; }
  bool is_taken(const std::string& name) const;
  void enter_scope() { scopes_.emplace_back(); }
  void leave_scope();

  bool has_secrets() const;
  // As in the script, a request takes a secret only to a host that the user has written down. These are the
  // values that may name one, or none if no request could hold a secret.
  std::vector<Term> trusted_addresses(const Case& one) const;

  Code refuse(const std::string& what);
  // `source`, unless something was refused.
  Result<std::string> unless_refused(std::string source) const;

  const ir::Recording& recording_;
  const Leaks leaks_;
  const Outline outline_;
  Helpers helpers_;
  SourceText out_;
  std::map<std::string, std::string> function_names_;
  std::string origin_;
  bool is_top_level_ = false;
  Shape result_ = Shape::unknown;  // Of the function that is being printed.

 private:
  struct Scope {
    std::map<std::string, std::string> names;  // By the script's.
    std::vector<std::string> spellings;
  };

  struct Callback {
    bool is_round = false;
    std::map<std::string, std::string> notes;  // The variable for each jump that leaves it.
    int loops = 0;                             // Around the code, and inside the callback.
  };

  // `value` is the code of what is returned, if anything is.
  void print_jump(const std::string& word, const std::string& value);

  Dialect dialect_;
  std::vector<Callback> callbacks_;  // The first stands for the function itself.
  std::vector<Scope> scopes_;
  std::set<std::string> spellings_;
  std::map<std::string, int> last_ranks_;
  std::vector<std::pair<std::string, std::string>> refusals_;  // Where, and what.
};

// The name of its test, or else `fallback`.
std::string title_of(const Case& one, std::string_view fallback);

}  // namespace hag::codegen
