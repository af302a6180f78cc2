// Which steps of a body need a check, and which checks can prove that a step worked.
#pragma once

#include "interpreter/check/locked_code.hpp"

namespace hag::interpreter {

// Whether a step may set off something that the site can refuse. Others check their own effect.
bool commits(std::string_view verb);
// Whether the step, by succeeding, shows that the one before it led where it should.
bool proves_itself(std::string_view verb);

// The source of a step that can be the last to commit on some path, with no check after it. Else "".
std::string unchecked_step(const LockedCode& code);

// The parts of a check's condition that a refusal could not make true. One that looks for any message, or for
// some words of one, is not among them, since "saved" is a part of "not saved".
std::vector<const grammar::Expression*> firm_parts(const grammar::Expression& condition,
                                                   const LockedCode& code);

// The source of the first check that has no such part. Else "".
std::string loose_check(const LockedCode& code);

}  // namespace hag::interpreter
