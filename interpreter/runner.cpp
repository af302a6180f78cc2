#include "interpreter/runner.hpp"

#include <unistd.h>

#include <algorithm>

#include "interpreter/running/group.hpp"
#include "interpreter/stack.hpp"

namespace hag::interpreter {

Runner::Runner(RunPolicy policy, Reporter& reporter, const Cancellation& interruption)
    : state_(std::make_unique<RunState>(std::move(policy), reporter, interruption)) {}

Runner::~Runner() = default;

void Runner::run(std::span<const Program> programs, const Library& library, const RunOptions& options) {
  Stage stage(*state_, library, options);
  const Result<void> ran = run_on_threads(1, [&](int /*thread*/) { run_group(programs, stage); });
  if (ran) return;
  state_->conclude(0, {.test = {.is_set_up = true},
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

Result<void> write_output_line(std::string_view line, const Cancellation& cancellation) {
  const std::string bytes = std::string(line) + '\n';
  for (size_t done = 0; done < bytes.size();) {
    if (cancellation.is_cancelled()) return interrupted();
    const ssize_t count = ::write(STDOUT_FILENO, bytes.data() + done, bytes.size() - done);
    if (count < 0 && errno != EINTR) {
      return failure("cannot write to standard output: " + std::generic_category().message(errno));
    }
    done += static_cast<size_t>(std::max<ssize_t>(count, 0));
  }
  return {};
}

int run_programs(std::span<const Program> programs, const Library& library, const RunOptions& options,
                 Reporter& reporter) {
  Runner runner({}, reporter, options.page.cancellation);
  runner.run(programs, library, options);
  return runner.exit_status();
}

}  // namespace hag::interpreter
