// Reads the action cache of HyperAgent (@hyperbrowser/agent 1.1).
#pragma once

#include "codegen/readers.hpp"

namespace hag::codegen {

bool is_hyperagent_cache(const Value& file);
Result<Imported> read_hyperagent_cache(const Value& file, const ReadOptions& options);

}  // namespace hag::codegen
