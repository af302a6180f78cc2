// A process with all that descend from it.
#pragma once

#include <vector>

#include "runtime/core/deadline.hpp"

namespace hag::cli::serve {

class ProcessTree {
 public:
  explicit ProcessTree(int root) : root_(root) {}

  // Leaves out the pages of programs and libraries, which they share. Cheap enough to ask often.
  size_t private_bytes();
  void kill();

 private:
  void find_members();

  int root_;
  std::vector<int> members_;
  Clock::time_point found_;
};

}  // namespace hag::cli::serve
