// An AI step as a recording holds it. The steps that it happened to take would be right for that day alone.
#pragma once

#include "interpreter/check/lock.hpp"
#include "interpreter/eval/evaluator.hpp"
#include "runtime/ir/flow.hpp"

namespace hag::interpreter {

// The entry's body, or if it has none, the instruction for a model. The task's variables and secrets are
// variables of the flow, which whoever uses it must declare.
ir::Flow flow_of_step(const Evaluator& evaluator, const agent::Task& task, const LockEntry& entry,
                      bool outputs_answer);

// Runs `work`, and has whoever records the page keep the entry that it gives in place of the steps taken.
Result<void> record_as_one(Evaluator& evaluator, const agent::Task& task,
                           const std::function<Result<LockEntry>()>& work);

}  // namespace hag::interpreter
