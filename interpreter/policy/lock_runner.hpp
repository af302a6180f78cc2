// The policy for locks: code first, the model only if there is none or it fails, and what the model does goes
// into the lock.
#pragma once

#include <memory>

#include "interpreter/eval/evaluator.hpp"

namespace hag::interpreter {

// For Host::new_lock_policy.
std::unique_ptr<LockPolicy> new_lock_runner(Evaluator& evaluator);

}  // namespace hag::interpreter
