// The recording that a task of the C++ API gives.
#pragma once

#include "runtime/agent/agent.hpp"
#include "runtime/ir/flow.hpp"

namespace hag::library {

// A program may give a variable a name that a script cannot have, such as "first name".
Value::Object with_script_names(Value::Object variables);

// Puts around a task's flow what a script has around an AI step: its params, and the page to begin on.
ir::Recording recording_of(const agent::Task& task, ir::Flow flow, const std::string& start_url,
                           const Secrets& secrets);

}  // namespace hag::library
