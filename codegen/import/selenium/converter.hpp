// Converts one test's commands. commands.cpp, checks.cpp, windows.cpp and control.cpp each have a part of it.
#pragma once

#include <functional>

#include "codegen/import/selenium/locators.hpp"

namespace hag::codegen::selenium {

// Where commands go. It is followed in the order of the text, through the tests that `run` calls.
struct Whereabouts {
  std::vector<ir::LocatorTerm> frames;  // Each with the ones around it.
  std::vector<int> windows = {0};       // Those that are open, in the order of their tabs.
  std::map<std::string, int> handles;
  int window = 0;
  int last_window = 0;
  bool is_dialog_answered = false;  // Before it opened.
};

// The innermost of them, to compare.
std::string source_of(const std::vector<ir::LocatorTerm>& frames);

// What the tests of a project share.
struct Run {
  Importer& importer;
  Variables& variables;
  std::string base_url;
  std::string start_url;  // For the next `open`, in place of its own.
  Whereabouts whereabouts;
  // The name of the function for that test.
  std::function<Result<std::string>(const std::string& test)> function_for;
};

class Converter {
 public:
  Converter(Run& run, const Test& test) : run_(run), here_(run.whereabouts), commands_(test.commands) {}

  Result<ir::Flow> convert() &&;

 private:
  using Form = decltype(ir::Statement::form);

  // A block that has not met its `end`.
  struct Opening {
    const Command* command = nullptr;
    Form form;
    ir::Flow flow;
    std::vector<ir::LocatorTerm> frames;
    int window = 0;
    bool has_else = false;
  };

  // Each gives whether the command was one of its own. A failure is one that the test would have too.
  Result<bool> convert_control();
  Result<bool> convert_mouse();
  Result<bool> convert_entry();
  Result<bool> convert_store();
  Result<bool> convert_check();
  Result<bool> convert_window();
  Result<bool> convert_dialog();
  Result<bool> convert_other();
  Result<void> convert_command();

  // control.cpp
  Result<void> open_block(Form form);
  Result<void> add_branch();
  Result<void> close_block();
  Result<ir::Term> condition();
  void note_move(const Opening& block);
  void limit_rounds(Opening& loop, const std::string& limit);

  // commands.cpp
  Result<void> click();
  Result<void> enter_keys();
  Result<void> choose();
  ir::Term address();

  // checks.cpp
  Result<std::optional<ir::Term>> test_of(std::string subject, bool looks_again);
  Result<ir::Term> element_to_read(const std::string& written, bool is_awaited = true);
  ir::Term expected_text(const std::string& written);

  // windows.cpp
  Result<void> select_frame();
  Result<void> select_window();
  void answer_dialog(ir::Act answer, bool is_explicit);
  int checks_in_a_row(int direction) const;

  void add(Form form);
  void drop(const std::string& reason);
  const Command& command() const { return commands_[index_]; }
  // The command that many places on, or a blank one.
  const Command& ahead(int places) const;
  Scope scope() const { return here_.frames.empty() ? Scope() : here_.frames.back(); }
  Locators locators() { return {run_.importer, run_.variables, scope()}; }

  Run& run_;
  Whereabouts& here_;
  const std::vector<Command>& commands_;
  size_t index_ = 0;
  std::string comment_;  // The command's, until a statement takes it.
  std::vector<Opening> blocks_ = {{}};
};

}  // namespace hag::codegen::selenium
