// What a typed language needs to know of a Recording first: its parts, and the shape of each variable.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "runtime/ir/flow.hpp"
#include "stdlib/values/builtin.hpp"

namespace hag::codegen {

// Beside the calls in forms.hpp, a script gives its Recording these, which no .hag text is printed from:
//  - A model's step inside an expression, as a CallTerm of "@ai", "@perform", "@extract" or "@ask", with the
//    instruction and an object that may have `type` (JSON text), `scope`, `max_steps`, `visual` and `within`.
//  - A third operand of "each": a list of the fields that may not be null.
//  - A time limit that is computed, as a step's option `within`.
//  - Bindings of `js` that are computed, as a second argument, and likewise a test's setting `options`.
//  - For a target that cannot link hag, two last operands of "every page": the calls into std/paging
//    that give the first page and the next.
inline constexpr char model_call_mark = '@';

enum class Shape { unknown, text, number, boolean, duration, pattern, locator, list, object, any };

// Shape::any for none.
Shape shape_of_type(std::optional<Value::Type> type);

// The top-level code, or one test with the top-level variables that it needs.
struct Case {
  const ir::Block* test = nullptr;
  std::vector<const ir::Input*> inputs;
  std::vector<const ir::Statement*> statements;
  std::string origin;

  // Null unless the test has it.
  const ir::Term* setting(std::string_view name) const;
  bool has_clean_up() const;
};

// Variables are told apart by name alone, so namesakes of different shapes are all Shape::any.
class Outline {
 public:
  // With `keeps_marks`, a text or a number that is computed has Shape::any, since only a Value can carry the
  // mark of a secret. With `only_doubles`, so has a number that may be a long integer.
  explicit Outline(const ir::Recording& recording, bool keeps_marks = false, bool only_doubles = false);

  // While it lives, `it` is an item of the first operand of this `each`, `where` or `map`.
  class InRule {
   public:
    InRule(const Outline& outline, const ir::Operation& operation);
    InRule(const InRule&) = delete;
    InRule& operator=(const InRule&) = delete;
    ~InRule() { outline_.items_.pop_back(); }

   private:
    const Outline& outline_;
  };

  Shape shape_of(const ir::Term& term) const;
  // Whether the shape of the first argument alone shows that it fits the schema in the second.
  bool surely_fits(const ir::CallTerm& check) const;
  Shape shape_of_variable(const std::string& name) const;
  // What a loop over `items` takes at each turn.
  Shape shape_of_item(const ir::Term& items) const;
  Shape shape_of_result(const stdlib::Builtin& builtin) const;
  // Shape::unknown for a function that returns nothing.
  Shape shape_of_result(const std::string& function) const;
  const ir::Function* function_named(const std::string& name) const;
  // Null too if one of the script's own functions hides it.
  const stdlib::Builtin* builtin_named(const std::string& name) const;
  // Whether it needs no page, and is the same each time.
  bool is_plain(const ir::Term& term) const;
  // Whether evaluating it may change what another term gives.
  bool has_effect(const ir::Term& term) const;
  // Whether it calls a function that has steps, or that calls such a one.
  bool does_steps(const ir::Term& term) const;
  // Whether a check repeats this condition: it may change, and calls no built-in function that acts.
  bool looks_again(const ir::Term& condition) const;

  std::vector<const ir::Statement*> functions;
  std::vector<Case> cases;
  // The code beside tests, if it is more than variables that each test can compute for itself. It runs once.
  std::optional<Case> set_up;
  std::vector<const ir::Flow*> after_all;
  bool surrounds_tests = false;     // The set-up is cleaned up after, or the tests hand on its variables.
  bool has_fixtures = false;        // Any `context` or `clean up`.
  std::vector<std::string> shared;  // Top-level names that functions use, or all if there is a set-up.
  std::set<std::string> early;      // Those of them that a function may read before their `let` has run.
  std::set<std::string> reassigned;
  std::set<std::string> called;
  std::map<std::string_view, const stdlib::Builtin*> builtins;  // Those that are called.
  std::set<std::string> verbs;
  bool has_limited_values = false;  // Whether any has a `within`.
  bool has_parallel_loop = false;
  const bool has_marks;
  const bool has_only_doubles;

 private:
  // Whether it makes such a call, itself or by way of the script's functions.
  bool makes_call(const ir::Term& term, const std::function<bool(const ir::CallTerm&)>& fits) const;
  bool is_plain_variable(const ir::Statement& statement) const;
  void find_cases(const ir::Recording& recording);
  void find_early(const std::vector<const ir::Statement*>& top_level);
  void find_needs(Case& one, const ir::Recording& recording,
                  const std::vector<const ir::Statement*>& top_level) const;
  void learn(const ir::Flow& flow, const std::string& function);
  void learn(const ir::Term& term);
  void widen(std::map<std::string, Shape>& table, const std::string& name, Shape shape);
  Shape shape_of_operation(const ir::Operation& operation) const;
  Shape shape_of_call(const ir::CallTerm& call) const;
  Shape guess(const ir::Term& term) const;
  Shape as_computed(Shape shape) const;
  Shape as_maybe_long(Shape shape) const {
    return has_only_doubles && shape == Shape::number ? Shape::any : shape;
  }

  std::map<std::string, const ir::Function*> by_name_;
  std::map<std::string, Shape> variables_;
  std::map<std::string, Shape> results_;
  mutable std::vector<Shape> items_;  // What `it` is, the innermost last.
  bool has_changed_ = false;
};

// Those of `break`, `continue` and `return` that would leave `flow`.
std::set<std::string> jumps_out_of(const ir::Flow& flow, bool is_loop_body = false);

// Whether it is `each`, `where` or `map`, whose second operand has an `it` of its own.
bool has_rule(const ir::Term& term);

// The JSON Schema that a call in forms.hpp holds as text.
Value schema_in(const ir::Term& json);

// The step's time limit, written or computed.
std::optional<ir::Term> limit_of(const ir::Act& act);

// The value of an option in `using`, or null.
const ir::Term* option_of(const ir::ObjectTerm& options, std::string_view name);

// Or in a failure.
bool ends_in_return(const ir::Flow& flow);

}  // namespace hag::codegen
