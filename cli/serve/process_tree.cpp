#include "cli/serve/process_tree.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>

namespace hag::cli::serve {

void ProcessTree::find_members() {
  std::multimap<int, int> children;
  std::error_code ignored;
  for (std::filesystem::directory_iterator entry("/proc", ignored), end; entry != end;
       entry.increment(ignored)) {
    const int id = std::atoi(entry->path().filename().c_str());
    if (id == 0) continue;
    // "ID (NAME) S PARENT …", where the name may hold anything.
    std::string line;
    std::getline(std::ifstream(entry->path() / "stat"), line, '\0');
    const size_t name_end = line.rfind(')');
    if (name_end != std::string::npos) children.emplace(std::atoi(line.c_str() + name_end + 4), id);
  }
  members_ = {root_};
  for (size_t at = 0; at < members_.size(); ++at) {
    while (const auto child = children.extract(members_[at])) members_.push_back(child.mapped());
  }
  found_ = Clock::now();
}

size_t ProcessTree::private_bytes() {
  if (members_.empty() || elapsed_since(found_) > Duration(500)) find_members();
  size_t pages = 0;
  for (const int id : members_) {
    size_t mapped = 0;
    size_t resident = 0;
    size_t shared = 0;
    std::ifstream(fmt::format("/proc/{}/statm", id)) >> mapped >> resident >> shared;
    pages += resident - std::min(shared, resident);
  }
  return pages * static_cast<size_t>(::getpagesize());
}

void ProcessTree::kill() {
  find_members();
  for (const int id : members_) ::kill(id, SIGKILL);
}

}  // namespace hag::cli::serve
