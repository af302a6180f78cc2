// Brings an entry of an older lock file up to date.
#pragma once

#include "codegen/lock/lock.hpp"

namespace hag::codegen {

// Marks an AI step's body as unconfirmed, and turns the evidence of an `ask` into a program.
void migrate_from_version_1(const LockKey& key, LockEntry& entry);

}  // namespace hag::codegen
