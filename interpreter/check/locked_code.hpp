// A body from a lock or a model, which is untrusted text, once it is known to do only what a model may.
#pragma once

#include <set>
#include <string>

#include "codegen/lock/lock.hpp"
#include "interpreter/check/program.hpp"

namespace hag::interpreter {

inline constexpr size_t max_body_bytes = 1 << 20;

struct LockedCode {
  // Where a body keeps the fingerprint of one of its locators. Both count from 0.
  struct Slot {
    size_t line = 0;
    size_t rank = 0;
  };

  Module module;
  const grammar::Block* block = nullptr;
  std::set<std::string> names;       // Of the variables that it reads.
  std::set<std::string> free_names;  // Those of them that it does not declare.
  std::set<std::string> tools;       // What it calls, other than built-in functions.
  bool acts = false;                 // On the page.
  bool answers = false;              // It has a `return` with a value.
  bool has_list_operation = false;
  std::map<const grammar::Expression*, Slot> slots;       // By a step's locator.
  std::set<const grammar::StepStatement*> checked_steps;  // Those that a check follows at once.
  Program paging;                                         // Has std/paging, if the code turns pages.

  // For code that is a single `return`.
  const grammar::Expression& expression() const;
  // Null if there is none. `body` has the lines of this code.
  Value fingerprint_in(const codegen::LockBody& body, const grammar::Expression& locator) const;
  void set_fingerprint(codegen::LockBody& body, const grammar::Expression& locator, Value fingerprint) const;
};

// `script` is the file whose actions it may call.
tl::expected<std::unique_ptr<LockedCode>, Diagnostic> read_locked_code(const std::string& source,
                                                                       const Module& script,
                                                                       const stdlib::Library& library);

// Whether a lock may call the function: it reaches no file, variable of the environment or server.
bool is_lockable(const stdlib::Builtin& builtin);

bool is_check(const grammar::Statement& statement);

// Whether it is written as a locator, and not as a variable or a call that may give one.
bool is_locator_form(const grammar::Expression& expression);

}  // namespace hag::interpreter
