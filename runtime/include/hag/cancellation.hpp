// A way to stop work from another thread or from a signal handler.
#pragma once

#include <atomic>
#include <memory>

namespace hag {

// Copies share one flag. Every wait notices it within a few hundredths of a second.
class Cancellation {
 public:
  void cancel() const { flag_->store(true); }
  bool is_cancelled() const { return flag_->load(); }

 private:
  std::shared_ptr<std::atomic<bool>> flag_ = std::make_shared<std::atomic<bool>>(false);
};

}  // namespace hag
