#include "runtime/core/temporary.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <map>
#include <mutex>
#include <set>
#include <thread>

namespace hag {
namespace {

constexpr std::string_view temporary_prefix = "hag-";
// A file in each folder, which its process keeps locked. The system unlocks it however the process ends.
constexpr std::string_view claim_name = ".hag-in-use";

struct Claims {
  std::mutex mutex;
  std::map<std::filesystem::path, int> descriptors;  // By folder.
  std::set<std::filesystem::path> swept;
};

// Never destroyed, since a browser may be a static object too.
Claims& claims() {
  static auto* const held = new Claims;
  return *held;
}

// The file gets its name only once it is locked, so that a new folder never looks abandoned.
void claim_folder(const std::filesystem::path& folder) {
  const std::filesystem::path draft = folder / ".draft";
  const int descriptor = ::open(draft.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0) return;
  if (::flock(descriptor, LOCK_EX | LOCK_NB) == 0) ::rename(draft.c_str(), (folder / claim_name).c_str());
  const std::lock_guard lock(claims().mutex);
  claims().descriptors[folder] = descriptor;
}

void release_folder(const std::filesystem::path& folder) {
  const std::lock_guard lock(claims().mutex);
  if (const auto held = claims().descriptors.extract(folder)) ::close(held.mapped());
}

void remove_if_abandoned(const std::filesystem::path& folder) {
  struct stat about {};
  if (::lstat(folder.c_str(), &about) != 0 || !S_ISDIR(about.st_mode) || about.st_uid != ::geteuid()) return;
  const int descriptor = ::open((folder / claim_name).c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC);
  if (descriptor < 0) return;
  if (::flock(descriptor, LOCK_EX | LOCK_NB) == 0) remove_folder(folder);
  ::close(descriptor);
}

bool is_first_use(const std::filesystem::path& parent) {
  const std::lock_guard lock(claims().mutex);
  return claims().swept.insert(parent).second;
}

std::string no_folder_because(const std::error_code& problem) {
  return "cannot make a temporary folder for the browser: " + problem.message();
}

void remove_abandoned_folders(const std::filesystem::path& parent) {
  std::error_code problem;
  for (std::filesystem::directory_iterator entry(parent, problem), end; !problem && entry != end;
       entry.increment(problem)) {
    if (entry->path().filename().native().starts_with(temporary_prefix)) remove_if_abandoned(entry->path());
  }
}

}  // namespace

Result<std::filesystem::path> make_temporary_folder() {
  std::error_code problem;
  const std::filesystem::path parent = std::filesystem::temp_directory_path(problem);
  Result<std::filesystem::path> folder =
      problem ? unavailable(no_folder_because(problem)) : make_temporary_folder_in(parent);
  if (!folder) folder.error().hints = {"set TMPDIR to a folder that has room"};
  return folder;
}

Result<std::filesystem::path> make_temporary_folder_in(const std::filesystem::path& parent) {
  if (is_first_use(parent)) remove_abandoned_folders(parent);
  std::string pattern = parent / (std::string(temporary_prefix) + "XXXXXX");
  if (::mkdtemp(pattern.data()) == nullptr)
    return unavailable(no_folder_because({errno, std::generic_category()}));
  claim_folder(pattern);
  return pattern;
}

// A process that is being killed may still add a file.
void remove_folder(const std::filesystem::path& folder) {
  std::error_code problem;
  for (int attempt = 0; attempt < 20; ++attempt) {
    std::filesystem::remove_all(folder, problem);
    if (!problem) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  release_folder(folder);
}

}  // namespace hag
