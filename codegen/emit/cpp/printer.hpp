// Prints a Recording as C++ on the public headers.
#pragma once

#include "codegen/emit/typed/printer.hpp"

namespace hag::codegen {

std::string cpp_literal(std::string_view text);

class CppPrinter : public Printer {
 public:
  enum class Frame { program, catch2 };

  CppPrinter(const ir::Recording& recording, Frame frame);

  // `name` is the file's, without its extension.
  Result<std::string> file(std::string_view name);

 private:
  using Printer::print;

  // file.cpp
  std::string heading(std::string_view name) const;
  std::string builtin_declarations();
  std::string signature(const ir::Function& function);
  void print_function(const ir::Statement& statement);
  void open_case(const Case& one, const std::string& signature);
  void print_case(const Case& one, const std::string& name);
  void print_parts(const Case& one);
  // Prints its functions, and gives the call that runs it.
  std::string print_source(const Case& one, const std::string& name, const Term& value);
  std::string print_run(const Case& one, std::string_view name);
  void print_inputs(const Case& one);
  void print_new_page();
  std::string entry_points(std::string_view name, const std::vector<std::string>& cases);

  // fixtures.cpp
  void print_context(const ir::Block& block);
  void print_clean_up(const ir::Block& block);
  void print_finally(const ir::Try& attempt);
  void print_with_fixtures(const std::function<void()>& print_body);
  void print_set_up();
  void print_surroundings(const std::string& variables);
  void print_hooks(const std::string& title, const std::vector<const Flow*>& hooks,
                   const std::string& outcome);

  // statements.cpp
  std::string declaration(const std::string& name, const std::string& spelling) const override;
  void print(const ir::Act& act) override;
  void print(const ir::Block& block) override;
  void print(const ir::Try& attempt) override;
  void print(const ir::Fail& fail) override;
  Holder holder_named(const std::string& name) const override;
  void print_alone(const Term& term) override;
  void print_check(const ir::Act& act);
  std::string check_call(const Term& condition, const std::string& limit);
  std::string wording_of(const Term& condition);
  void print_loop(const ir::Block& loop);
  void print_task(const ir::Block& task);
  void print_pages(const ir::Block& loop, const ir::Operation& pages);
  std::string message_of(const Term& term);
  std::string step_call(const ir::Act& act);
  std::string step_literal(const ir::Act& act);
  std::string limit_code(const ir::Act& act);
  std::string options_of(const ir::Act& act);
  std::string fingerprint_of(const Value& fingerprint);

  // terms.cpp
  Code code_of(const Term& term) override;
  Code code_as(const Term& term, Shape wanted) override;
  bool needs_order(const Term& term) const;
  Code in_order(Term term);
  Code code_for(const Value& value) const;
  Code code_for(const ir::Variable& variable);
  Code code_for(const ir::Interpolation& text);
  Code code_for(const ir::LocatorTerm& locator);
  Code code_for(const ir::ListTerm& list);
  Code code_for(const ir::ObjectTerm& object);
  Code code_for(const ir::Read& read);
  std::string script_call(const ir::Read& read);  // Gives a Result.
  Code as_printed(const Term& term);
  Code noticed(Code from_outside);
  // `how` is a method of hag::SecretMarks, for a program that keeps marks.
  std::string on_marks(std::string_view how, const std::vector<std::string>& arguments);
  Code as_string(const Term& term);
  std::string as_text_or_pattern(const Term& term);
  std::string target_of(const Term& locator);
  std::string argument_of(const Term& term, Shape wanted);
  std::string fields_of(const ir::ObjectTerm& object);
  static std::string_view type_of(Shape shape);
  static Code tried(const std::string& call) { return {"HAG_TRY(" + call + ")"}; }
  static bool is_dynamic(Shape shape) {
    return shape == Shape::list || shape == Shape::object || shape == Shape::any;
  }

  // operations.cpp
  Code code_for(const ir::Operation& operation);
  Code comparison(const ir::Operation& operation);
  Code arithmetic(const ir::Operation& operation);
  Code operator_call(const std::string& function, const ir::Operation& operation);
  Code each(const ir::Operation& operation);
  Code list_operation(const ir::Operation& operation);
  std::vector<std::string> paging_arguments(const ir::Operation& pages);

  // calls.cpp
  Code code_for(const ir::CallTerm& call);
  // These give a Result.
  std::string builtin_call(const stdlib::Builtin& builtin, const ir::CallTerm& call);
  std::string function_call(const ir::CallTerm& call);
  std::string model_call(const ir::CallTerm& call);
  std::string form_call(const ir::CallTerm& call);
  std::string parallel_call(const ir::CallTerm& call);

  Frame frame_;
  bool heals_;
  bool has_soft_checks_;
  bool has_page_ = true;              // Params get their values before there is one.
  std::set<std::string> read_names_;  // In the function that is being printed.
  std::string each_item_;             // While the fields of `each` are printed, its variable.
  std::map<std::string, std::string> fingerprint_names_;  // By their JSON.
  std::set<std::string> fingerprint_spellings_;
  std::string fingerprints_;
};

}  // namespace hag::codegen
