// Turns what a model did and answered into statements. Locks, kept scripts and the C++ API's recordings all
// come from here.
#pragma once

#include <hag/secrets.hpp>
#include <optional>
#include <set>
#include <string>

#include "runtime/agent/agent.hpp"
#include "runtime/ir/flow.hpp"

namespace hag::codegen {

// What the statements can count on where they will run. The defaults are for the body of a script's AI step.
struct BodySetting {
  // A variable that holds Routine::origin. If there is none, the body reads the origin from the page.
  std::string origin_variable;
  // What a reading with no target reads. If there is none, that is `it`.
  std::optional<Locator> scope;
  // A script's action takes its parameters in order. A C++ action takes one object, as a server's tool does.
  bool actions_take_an_object = false;
};

// Variables and secrets appear by name.
struct CompiledBody {
  ir::Flow steps;      // Steps, tool calls, and a `let` for each text that a later step needs.
  ir::Flow end_check;  // Checks that hold where the task ended.
  // Reads the answer. For `ask`, a condition that holds while the page shows evidence for the model's answer.
  std::optional<ir::Term> answer;
  std::set<std::string> used_variables;     // Those that decide what the steps do or the answer reads.
  std::set<std::string> doubted_variables;  // Those whose value a constant spells out, perhaps not by chance.
  std::string needs_model;  // If not empty, why. The steps remain if only the answer is at fault.
};

// `outcome` is that of a task with `compile` set.
CompiledBody compile_body(const agent::Task& task, const agent::Outcome& outcome, const Secrets& secrets,
                          const BodySetting& setting = {});

// Whether a script can write it as a variable, and as a field without quotes.
bool is_plain_name(const std::string& name);

}  // namespace hag::codegen
