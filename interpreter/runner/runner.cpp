#include "interpreter/runner/runner.hpp"

#include <algorithm>

#include "interpreter/eval/stack.hpp"
#include "interpreter/runner/group.hpp"

namespace hag::interpreter {

Runner::Runner(RunPolicy policy, Reporter& reporter, const Cancellation& interruption)
    : state_(std::make_unique<RunState>(std::move(policy), reporter, interruption)) {}

Runner::~Runner() = default;

void Runner::run(std::span<const Program> programs, const stdlib::Library& library,
                 const RunOptions& options) {
  RunEnvironment environment(*state_, library, options);
  const Result<void> ran = run_on_threads(1, [&](int /*thread*/) { run_group(programs, environment); });
  if (ran) return;
  state_->conclude(0, {.test = {.is_set_up = true, .project = options.project.name},
                       .status = Verdict::Status::failed,
                       .exit_status = ran.error().exit_status(),
                       .problems = {{ran.error().message}}});
}

int Runner::exit_status() const {
  return state_->exit_status();
}

bool Runner::has_found_tests() const {
  return state_->has_found_tests;
}

int run_programs(std::span<const Program> programs, const stdlib::Library& library, const RunOptions& options,
                 Reporter& reporter) {
  Runner runner({}, reporter, options.page.cancellation);
  runner.run(programs, library, options);
  return runner.exit_status();
}

}  // namespace hag::interpreter
