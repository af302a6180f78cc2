#include <hag/task.hpp>

namespace hag {

Task::Task(Cancellation control, std::shared_future<Result<TaskResult>> result)
    : control_(std::move(control)), result_(std::move(result)) {}

Task::~Task() {
  if (!result_.valid()) return;
  control_.cancel();
  result_.wait();
}

Task::Status Task::status() const {
  if (result_.wait_for(Duration::zero()) != std::future_status::ready)
    return control_.is_paused() && !control_.is_cancelled() ? Status::paused : Status::running;
  try {
    const Result<TaskResult>& result = result_.get();
    if (result) return Status::completed;
    return result.error().kind == ErrorKind::interrupted ? Status::cancelled : Status::failed;
  } catch (...) {
    return Status::failed;
  }
}

Result<TaskResult> Task::wait() const {
  return result_.get();
}

}  // namespace hag
