// Holds a page to a picture that was kept of it.
#pragma once

#include <hag/page.hpp>
#include <map>
#include <mutex>

namespace hag::browser {

// The baselines that a run which updates them has settled. Nothing else in that run may change one.
class BaselineClaims {
 public:
  struct Claim {
    std::string name;   // Its path, as messages give it.
    std::string owner;  // The results folder of the test that came first.
    bool is_written = false;
  };

  // The names of those that were written.
  std::vector<std::string> written();

  std::mutex mutex;
  std::map<std::filesystem::path, Claim> by_file;
};

// A usage error for what is wrong whatever the page shows.
Result<void> check_baseline_name(const std::string& name);
Result<void> check_look_options(const LookOptions& options);

// Succeeds once the page is still and matches. A baseline that is missing or unusable is a usage error, so
// that nothing catches it or tries again.
Result<void> compare_with_baseline(Context& context, const std::string& name, const LookOptions& options);

}  // namespace hag::browser
