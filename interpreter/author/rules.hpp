// The rules that a body's text has to keep, so that it holds nothing that is true only today.
// They go by the task and by what the pages showed, and know no human language.
#pragma once

#include "interpreter/check/locked_code.hpp"
#include "interpreter/lock/tape.hpp"
#include "runtime/agent/agent.hpp"

namespace hag::interpreter {

struct Offer {
  const agent::Task& task;
  const LockedCode& code;
  const std::vector<codegen::Claim>& claims;
  const Value& answer;
  const Tape& tape;
  std::string origin;  // Of the page on which the task began.
};

// A sentence for each breach, for the model.
std::vector<std::string> breaches_of(const Offer& offer);

// Whether the locator goes by a place among its matches.
bool goes_by_position(const grammar::Expression& part);

// The variables that have a say in what the body does or gives.
std::set<std::string> variables_followed(const LockedCode& code);

}  // namespace hag::interpreter
