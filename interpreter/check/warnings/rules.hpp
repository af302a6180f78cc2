// The rules behind find_warnings(). docs/reference/fmt-and-check.md describes each warning.
#pragma once

#include "grammar/walk.hpp"
#include "interpreter/check/warnings/warnings.hpp"

namespace hag::interpreter {

struct Findings {
  const Module& module;
  bool is_imported;  // Another file may use what it declares.
  std::vector<Warning> warnings;

  void add(std::string_view name, grammar::Span span, std::string message, std::string hint) {
    warnings.push_back({{std::move(message), module.script.source, span, {std::move(hint)}}, name});
  }

  void walk(const grammar::Visitor& visitor) const {
    for (const grammar::Statement& statement : module.script.statements) grammar::walk(statement, visitor);
  }
};

void warn_of_passwords(Findings& findings);  // literal-password
void warn_of_flakiness(Findings& findings);  // fixed-wait, absolute-xpath, unlocked-ai-step
void warn_of_names(Findings& findings);      // unused-name, unknown-field
void warn_of_changes(Findings& findings);    // lost-change

}  // namespace hag::interpreter
