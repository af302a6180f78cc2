// Puts what a model left for an AI step into the lock: a body, or the reason why the step has none.
#pragma once

#include "interpreter/check/lock.hpp"
#include "interpreter/eval/host.hpp"

namespace hag::interpreter {

// What the lock had for the step before the model was called.
struct OldEntry {
  LockKey key;  // Of the step, for any values.
  std::optional<Locked> known;
};

// The variables that the body does not follow, so that it is right only for the values that they have.
Value::Object pinned_variables(const agent::Task& task, const LockedCode& code);

// Saves the lock too. Gives the entry as it came out, which may need a model after all.
Result<LockEntry> write_entry(Lock& lock, const Host& host, const agent::Task& task, LockEntry entry,
                              const OldEntry& old);

}  // namespace hag::interpreter
