#include "runtime/protocol/monitor.hpp"

namespace hag::protocol {

Result<void> Monitor::wait_until(const std::function<bool()>& is_done, const Deadline& deadline) {
  std::unique_lock lock(mutex_);
  while (!is_done()) {
    if (deadline.is_cancelled()) return interrupted();
    if (end_) return tl::unexpected(*end_);
    if (deadline.is_over()) {
      return failure(ErrorCode::timed_out, "the page did not respond in time",
                     {"one of its scripts may be stuck in a loop"});
    }
    changed_.wait_for(lock, deadline.slice());
  }
  return {};
}

Result<Value> Monitor::await(const Call& call, const Deadline& deadline) {
  HAG_TRY(wait_until([&] { return call->result.has_value(); }, deadline));
  return *call->result;
}

bool Monitor::is_open() {
  return locked([&] { return !end_; });
}

void Monitor::close_with(Error end) {
  update([&] { end_ = std::move(end); });
}

tl::unexpected<Error> tab_crashed() {
  return failure("the tab crashed", {"`open` or `reload` brings it back"});
}

tl::unexpected<Error> page_went_away() {
  return failure(ErrorCode::gone, "the page went away during the step");
}

Error without_code(Error error) {
  error.code = ErrorCode::other;
  return error;
}

}  // namespace hag::protocol
