// Prints a Recording as TypeScript for Playwright Test.
#pragma once

#include <optional>

#include "codegen/emit/typed/printer.hpp"
#include "runtime/core/verb_traits.hpp"

namespace hag::codegen {

std::string typescript_literal(std::string_view text);
// What stands between `mark`s in a literal.
std::string typescript_escaped(std::string_view text, char mark);

class PlaywrightPrinter : public Printer {
 public:
  explicit PlaywrightPrinter(const ir::Recording& recording);

  // `name` is for a test that has none.
  Result<std::string> file(std::string_view name);

 private:
  using Printer::print;

  // file.cpp
  std::string declaration(const std::string& name, const std::string& spelling) const override;
  void print(const ir::Block& block) override;
  void print(const ir::Try& attempt) override;
  void print(const ir::Fail& fail) override;
  Holder holder_named(const std::string& name) const override;
  void print_alone(const Term& term) override;
  void print_action(const std::string& head, const Flow& flow);
  void print_shared_session(const ir::Block& block, const std::string& name);
  void print_function(const ir::Function& function);
  void print_inputs(const Case& one);
  std::string masked(const std::string& text) {
    return masks_ ? helpers_.use("mask") + "(" + text + ")" : text;
  }
  void print_case(const Case& one, const std::string& title);
  void print_rows(const Case& one, const Term& rows);
  void print_set_up();
  void print_test_of(const Case& one, std::string_view name);
  std::string input_value(const ir::Input& input);
  static std::string_view type_of(Shape shape);

  // steps.cpp
  using Translation = void (*)(PlaywrightPrinter& printer, const ir::Act& act);
  static const std::map<std::string_view, Translation>& translations();
  void print(const ir::Act& act) override;
  void call(const std::string& function, std::vector<std::string> arguments = {});
  void call_on_target(const ir::Act& act, std::string_view method, const std::string& argument = "");
  void print_open(const ir::Act& act);
  void print_choice(const ir::Act& act);
  void print_mouse_button(const ir::Act& act, const std::string& method);
  void print_fill(const ir::Act& act);
  void print_type(const ir::Act& act);
  void print_press(const ir::Act& act);
  void print_scroll(const ir::Act& act, const std::string& way);
  void print_screenshot(const ir::Act& act);
  void print_switch_tab(const ir::Act& act);
  void print_dialog_answer(const ir::Act& act, bool accepts);
  std::string operand_code(const ir::Act& act, size_t at);
  std::string recorded_check(const ir::Act& act, size_t at);
  std::string step_target(const ir::Act& act, OperandRole role = OperandRole::target);
  std::string options_of(const ir::Act& act, std::vector<std::string> options = {});
  std::string options_without_limit(const ir::Act& act, std::vector<std::string> options = {});
  // Empty for the usual one.
  std::string limit_code(const ir::Act& act);
  std::string keys_of(const Term& keys);
  std::string address_of(const Term& address);

  // checks.cpp
  struct Assertion {
    std::string subject;
    std::string matcher;
    std::vector<std::string> arguments;
    std::vector<std::string> options;
    bool is_negated = false;
    std::string counted;  // The locator of a list, all of which has to be drawn.
  };
  void print_check(const ir::Act& act, const Term& condition);
  std::optional<Assertion> assertion_of(const Term& condition);
  std::optional<Assertion> comparison_of(const ir::Read& read, const std::string& op, const Term& wanted);

  // locators.cpp
  // Whether it is `playwright(L)`, which needs no helper.
  static bool is_playwrights(const Term& locator);
  std::string target_of(const Term& locator);
  // The visible matches, or the hidden ones if there are no others.
  std::string best_matches_of(const Term& locator);
  std::string visible_matches_of(const Term& locator);
  std::string locator_in(const std::string& root, const ir::LocatorTerm& locator);
  std::string own_locator_in(const std::string& root, const ir::LocatorTerm& locator);
  std::string scope_in(const std::string& root, const ir::LocatorTerm& scope);
  std::string table_part_in(const std::string& root, const ir::LocatorTerm& locator);
  std::string node_of(const ir::LocatorTerm& locator);

  // terms.cpp
  Code code_of(const Term& term) override;
  Code code_as(const Term& term, Shape wanted) override;
  Code binary_operation(const ir::Operation& operation);
  Code code_for(const Value& value);
  Code code_for(const ir::Variable& variable) { return {reading_of(variable, "onceSet")}; }
  Code code_for(const ir::Interpolation& text);
  Code code_for(const ir::LocatorTerm& locator);
  Code code_for(const ir::ListTerm& list);
  Code code_for(const ir::ObjectTerm& object);
  Code code_for(const ir::Read& read);
  Code code_for(const ir::Operation& operation);
  Code code_for(const ir::CallTerm& call);
  Code function_call(const ir::CallTerm& call);
  Code builtin_call(const stdlib::Builtin& builtin, const ir::CallTerm& call);
  Code form_call(const ir::CallTerm& call);
  Code parallel_call(const ir::CallTerm& call);
  Code schema_literal(const Term& json);
  Code every_page(const ir::Operation& pages);
  std::string milliseconds(const Term& duration);
  Code each(const ir::Operation& operation);
  Code list_operation(const ir::Operation& operation);
  Code as_printed(const Term& term);
  Code helper_call(const std::string& name, const std::vector<Term>& arguments);

  std::map<std::string, int> title_ranks_;
  bool is_page_shared_;            // Functions and tests change tabs, so they have one variable for the page.
  bool masks_;                     // Whether what it prints may hold a secret or a typed password.
  std::string root_ = "page";      // Where locators look.
  std::optional<bool> is_framed_;  // What the step's fingerprint says of its element.
  bool may_be_limited_ = false;    // By a `within` on a call of the function that is being printed.
  bool is_stirred_ = false;        // Whether the last step may have set off something that is still going on.
};

}  // namespace hag::codegen
