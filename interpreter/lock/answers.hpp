// Whether the value of a body, written or locked, can stand as its AI step's answer.
#pragma once

#include "interpreter/eval/lock_policy.hpp"

namespace hag::interpreter {

// The value as the step gives it, or a failure if it does not fit the step's type.
Result<Value> fit_answer(const agent::Task& task, const Value& answer);

}  // namespace hag::interpreter
