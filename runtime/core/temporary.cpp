#include "runtime/core/temporary.hpp"

#include <cstdlib>
#include <thread>

namespace hag {

Result<std::filesystem::path> make_temporary_folder() {
  std::error_code problem;
  std::string pattern = std::filesystem::temp_directory_path(problem) / "hag-XXXXXX";
  if (!problem && ::mkdtemp(pattern.data()) != nullptr) return pattern;
  return unavailable("cannot make a temporary folder for the browser: " +
                         (problem ? problem.message() : std::generic_category().message(errno)),
                     {"set TMPDIR to a folder that has room"});
}

// A process that is being killed may still add a file.
void remove_folder(const std::filesystem::path& folder) {
  std::error_code problem;
  for (int attempt = 0; attempt < 20; ++attempt) {
    std::filesystem::remove_all(folder, problem);
    if (!problem) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

}  // namespace hag
