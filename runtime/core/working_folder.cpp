#include "runtime/core/working_folder.hpp"

#include <mutex>

namespace hag {
namespace {

struct AdoptedFolder {
  std::mutex mutex;
  std::filesystem::path path;  // Empty for the process's own.
};

AdoptedFolder& adopted_folder() {
  static AdoptedFolder state;
  return state;
}

}  // namespace

std::filesystem::path in_working_folder(const std::filesystem::path& path) {
  const std::lock_guard lock(adopted_folder().mutex);
  return path.empty() ? path : adopted_folder().path / path;
}

std::filesystem::path absolute_path(const std::filesystem::path& path) {
  std::error_code no_working_folder;
  return absolute(in_working_folder(path), no_working_folder);
}

void adopt_working_folder(std::filesystem::path folder) {
  const std::lock_guard lock(adopted_folder().mutex);
  adopted_folder().path = std::move(folder);
}

}  // namespace hag
