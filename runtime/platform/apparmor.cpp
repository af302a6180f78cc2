#include "runtime/platform/apparmor.hpp"

#include <fstream>

namespace hag::platform {

bool apparmor_limits_namespaces() {
  return std::ifstream("/proc/sys/kernel/apparmor_restrict_unprivileged_userns").get() == '1';
}

}  // namespace hag::platform
