// Plans and runs the scripts that share their settings.
#pragma once

#include "interpreter/runner/environment.hpp"

namespace hag::interpreter {

// Every test that it plans gets one verdict, unless the run only plans. Needs a thread of run_on_threads().
void run_group(std::span<const Program> programs, RunEnvironment& environment);

}  // namespace hag::interpreter
