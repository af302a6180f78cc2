#include "cli/serve/process_tree.hpp"

#include <csignal>

#include "runtime/platform/platform.hpp"

namespace hag::cli::serve {

void ProcessTree::find_members() {
  std::multimap<int, int> children = platform::processes_by_parent();
  members_ = {root_};
  for (size_t at = 0; at < members_.size(); ++at) {
    while (const auto child = children.extract(members_[at])) members_.push_back(child.mapped());
  }
  found_ = Clock::now();
}

size_t ProcessTree::private_bytes() {
  if (members_.empty() || elapsed_since(found_) > Duration(500)) find_members();
  size_t bytes = 0;
  for (const int id : members_) bytes += platform::private_bytes_of(id);
  return bytes;
}

void ProcessTree::kill() {
  find_members();
  for (const int id : members_) ::kill(id, SIGKILL);
}

}  // namespace hag::cli::serve
