// What a model did in one task, as a recording.
#pragma once

#include "runtime/agent/agent.hpp"
#include "runtime/ir/flow.hpp"

namespace hag::library {

// The steps and a check of where they ended; not the answer. If the steps would not do the job again, the
// recording leaves the task to a model, and says why.
ir::Recording recording_of(const agent::Task& task, const agent::Routine& routine,
                           const std::string& start_url, const Secrets& secrets);

}  // namespace hag::library
