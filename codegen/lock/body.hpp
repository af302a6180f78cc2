// Writes what a model did and answered as the body of its AI step.
#pragma once

#include <hag/secrets.hpp>
#include <hag/value.hpp>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "runtime/agent/agent.hpp"

namespace hag::codegen {

struct BodyLine {
  std::string source;               // One statement, unindented.
  std::vector<Value> fingerprints;  // For a step: by operand, null where there is none. Else empty.
};

// Variables and secrets appear by name.
struct Body {
  std::vector<BodyLine> steps;      // Steps, tool calls, and a `let` for each text that a later step needs.
  std::vector<BodyLine> end_check;  // `expect` lines that hold where the task ended.
  // An expression that reads the answer, perhaps on several lines. For `ask`, a condition that holds while
  // the page shows evidence for the answer that the model gave.
  std::optional<std::string> answer;
  std::set<std::string> used_variables;  // Those that decide what the steps do or the answer reads.
  std::string needs_model;  // If not empty, why. The lines remain if only the answer is at fault.
};

// `outcome` is that of a task with `compile` set.
Body write_body(const agent::Task& task, const agent::Outcome& outcome, const Secrets& secrets);

}  // namespace hag::codegen
