// A statement from a lock, which is untrusted text, once it is known to do only what a model may.
#pragma once

#include <set>
#include <string>

#include "interpreter/check/program.hpp"

namespace hag::interpreter {

struct LockedCode {
  enum class Role {
    step,      // Acts on the page.
    call,      // Of a tool.
    binding,   // A `let`.
    check,     // An `expect` or a `wait until`.
    answer,    // A `return`.
    evidence,  // `if CONDITION { return true }`, or false: one answer of an `ask`.
  };

  Module module;
  Role role = Role::step;
  std::set<std::string> names;  // Of the variables that it reads.

  const grammar::Statement& statement() const { return module.script.statements.front(); }
  // What an answer gives, or the condition of evidence.
  const grammar::Expression& expression() const;
  bool evidence_for() const;
};

// `script` is the file whose actions it may call.
Result<std::unique_ptr<LockedCode>> read_locked_code(const std::string& source, const Module& script,
                                                     const stdlib::Library& library);

// Whether a model could have had the function's result: it looks at nothing but its arguments.
bool is_pure(const stdlib::Builtin& builtin);

}  // namespace hag::interpreter
