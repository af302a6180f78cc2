// Prints a Recording as TypeScript for Playwright Test.
#pragma once

#include "codegen/emit/typed/printer.hpp"
#include "runtime/core/verb_traits.hpp"

namespace hag::codegen {

std::string typescript_literal(std::string_view text);
// What stands between `mark`s in a literal.
std::string typescript_escaped(std::string_view text, char mark);
// The name of the helper or the option for one of hag's.
std::string camel_case(std::string_view name);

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
  void print_test_of(const Case& one, std::string_view name);
  std::string input_value(const ir::Input& input);
  static std::string_view type_of(Shape shape);

  // fixtures.cpp
  void print_context(const ir::Block& block);
  void print_later(const std::string& function, const Flow& flow, const std::string& tail);
  void print_finally(const ir::Try& attempt);
  void print_hooks(const std::vector<const Flow*>& hooks);
  void wind_down();
  void print_top_level_code(const std::string& variables);
  void print_set_up();
  void print_tear_down(const std::string& variables);

  // steps.cpp
  using Translation = void (*)(PlaywrightPrinter& printer, const ir::Act& act);
  static const std::map<std::string_view, Translation>& translations();
  void print(const ir::Act& act) override;
  void call(const std::string& function, std::vector<std::string> arguments = {});
  // With the page before the arguments.
  void call_helper(const std::string& helper, std::vector<std::string> arguments);
  void call_on_target(const ir::Act& act, const std::string& helper, const std::string& argument = "");
  // The current tab, once the last step has had its effects.
  std::string settled_page(std::string_view purpose);
  void print_open(const ir::Act& act);
  void print_entry(const ir::Act& act, const std::string& helper);
  void print_key_move(const ir::Act& act, std::string_view method);
  void print_scroll(const ir::Act& act, const std::string& way);
  void print_screenshot(const ir::Act& act);
  void print_dialog_answer(const ir::Act& act, bool accepts);
  std::string operand_code(const ir::Act& act, size_t at);
  std::string output_path(const ir::Act& act);
  std::string options_of(const ir::Act& act, std::vector<std::string> options = {});
  std::string options_without_limit(const ir::Act& act, std::vector<std::string> options = {});
  // Empty for the usual one.
  std::string limit_code(const ir::Act& act);
  std::string keys_of(const Term& keys);
  std::string address_of(const Term& address);

  // checks.cpp
  void print_check(const ir::Act& act, const Term& condition);
  void print_assertions(const Term& condition);

  // locators.cpp
  std::string target_of(const Term& locator);
  std::string in_item(const std::string& target);
  std::string locator_code(const ir::LocatorTerm& locator);
  // With what the step's recording knows of the element.
  std::string step_target(const ir::Act& act, OperandRole role = OperandRole::target);
  std::vector<std::string> fingerprint_fields(const Value& fingerprint);

  // terms.cpp
  Code code_of(const Term& term) override;
  Code code_as(const Term& term, Shape wanted) override;
  Code binary_operation(const ir::Operation& operation);
  Code code_for(const Value& value);
  Code code_for(const ir::Variable& variable) { return {reading_of(variable, "onceSet")}; }
  Code code_for(const ir::Interpolation& text);
  Code code_for(const ir::LocatorTerm& locator) { return {in_item(locator_code(locator))}; }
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
  bool has_fixtures_;      // Any context or clean-up.
  bool is_page_shared_;    // Functions and tests change tabs, so they have one variable for the page.
  bool masks_;             // Whether what it prints may hold a secret or a typed password.
  std::string each_item_;  // In a field of `each`, what locators look inside.
  std::vector<std::string> fingerprints_;  // As JSON.
  bool may_be_limited_ = false;            // By a `within` on a call of the function that is being printed.
};

}  // namespace hag::codegen
