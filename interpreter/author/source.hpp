// The text of a body: what is done to a model's before it is tested, and what a new one keeps of an old one.
#pragma once

#include <hag/secrets.hpp>

#include "interpreter/check/locked_code.hpp"

namespace hag::interpreter {

// With a variable for each text that is a secret's stand-in, and without the fence that models put around
// code.
Result<std::string> as_source(std::string code, const Secrets& secrets);

// Laid out, and with no comments, so that all of a lock's comments are people's.
std::string tidied(const LockedCode& code);

// With `expect not has_more_pages(CONTROLS)` before each statement that reads a list and does not go through
// its pages.
std::string with_page_guards(const LockedCode& code, const std::set<std::string>& controls,
                             const std::vector<codegen::Claim>& claims);
bool is_page_guard(const LockedCode& code, const grammar::Statement& statement);

// Gives `body` the comments of `old`, and its fingerprints where a line is the same and has none.
// Returns the comments whose lines have gone.
std::vector<std::string> carry_over(const codegen::LockBody& old, const LockedCode& old_code,
                                    codegen::LockBody& body);

// The first line of code in `old`, other than the one at `except`, that `body` lacks. Else "".
std::string line_dropped(const LockedCode& old, size_t except, const codegen::LockBody& body);

}  // namespace hag::interpreter
