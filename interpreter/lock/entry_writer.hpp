// Puts what a model did for an AI step into the lock: as a body, or as the reason why it cannot have one.
#pragma once

#include "interpreter/check/lock.hpp"
#include "interpreter/eval/host.hpp"

namespace hag::interpreter {

// What the lock had for the step before the model was called.
struct OldEntry {
  LockKey key;  // Of the step, for any values.
  std::optional<Locked> known;
  std::vector<codegen::LockLine> lines_to_keep;  // The new body starts with these.
};

// A model that repairs a step may only have to agree that it is done, and then sees nothing change. This
// takes a check from the page as it is.
void add_end_check(agent::Routine& routine, const agent::Task& task, Page& page);

// Saves the lock too.
Result<void> write_entry(Lock& lock, const Host& host, const agent::Task& task, const agent::Outcome& outcome,
                         const OldEntry& old);

}  // namespace hag::interpreter
