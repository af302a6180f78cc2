// A context's part in a clipboard. A browser has one for all of its contexts, and one with a window has the
// desktop's.
#pragma once

#include <thread>

#include "runtime/browser/context/instance.hpp"

namespace hag::browser {

class ClipboardShare {
 public:
  explicit ClipboardShare(const Instance& instance);
  ClipboardShare(const ClipboardShare&) = delete;
  ClipboardShare& operator=(const ClipboardShare&) = delete;
  ~ClipboardShare();

  // Whether other programs can see it: it may be a desktop's.
  bool is_public() const { return keeper_ == nullptr; }
  // Whether it may have what an earlier test left, and nothing that an open context or a person needs.
  bool is_stale() const { return is_stale_; }

  // These are usage errors if another thread's context could get at it now or, for a read, could since the
  // last write.
  Result<void> admit_read();
  Result<void> admit_write();

 private:
  const Instance* keeper_;
  std::thread::id thread_ = std::this_thread::get_id();
  bool is_stale_ = false;
  bool was_crowded_ = false;  // Under the lock of the list of shares.
};

}  // namespace hag::browser
