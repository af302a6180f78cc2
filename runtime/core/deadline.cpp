#include "runtime/core/deadline.hpp"

#include <thread>

namespace hag {

Result<void> Deadline::sleep() const {
  while (!is_over()) std::this_thread::sleep_for(slice());
  if (is_cancelled()) return interrupted();
  return {};
}

}  // namespace hag
