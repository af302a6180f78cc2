// Runs a job in a process of its own, and holds it to its limits of time and memory.
#pragma once

#include "cli/serve/examination.hpp"
#include "cli/serve/job_store.hpp"
#include "cli/settings/command.hpp"
#include "runtime/core/confinement.hpp"

namespace hag::cli::serve {

// `arguments` are those of `hag serve`, from which each worker reads the settings.
Executor worker_executor(const Arguments& arguments, const std::set<Privilege>& allowed,
                         const Limits& limits);

// Has each question answered as a short job, so that no input can hang the server or take its memory.
Examiner worker_examiner(const Executor& executor, const Limits& limits, const Cancellation& stopping);

}  // namespace hag::cli::serve
