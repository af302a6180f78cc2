// Writes what a model did and answered as the body of its AI step.
#pragma once

#include <hag/secrets.hpp>
#include <hag/value.hpp>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/agent/agent.hpp"

namespace hag::codegen {

struct BodyLine {
  std::string source;               // One statement, unindented.
  std::vector<Value> fingerprints;  // For a step: by operand, null where there is none. Else empty.
};

// A CompiledBody as source.
struct Body {
  std::vector<BodyLine> steps;
  std::vector<BodyLine> end_check;
  std::optional<std::string> answer;  // An expression, perhaps on several lines.
  std::set<std::string> used_variables;
  std::string needs_model;
};

// `outcome` is that of a task with `compile` set.
Body write_body(const agent::Task& task, const agent::Outcome& outcome, const Secrets& secrets);

}  // namespace hag::codegen
