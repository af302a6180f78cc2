// Other processes, as /proc shows them.
#include <algorithm>
#include <filesystem>
#include <fstream>

#include "runtime/platform/platform.hpp"

namespace hag::platform {

std::multimap<int, int> processes_by_parent() {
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
  return children;
}

size_t private_bytes_of(int process) {
  size_t mapped = 0;
  size_t resident = 0;
  size_t shared = 0;
  std::ifstream("/proc/" + std::to_string(process) + "/statm") >> mapped >> resident >> shared;
  return (resident - std::min(shared, resident)) * static_cast<size_t>(::getpagesize());
}

}  // namespace hag::platform
