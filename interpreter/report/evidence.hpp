// What a report keeps of a page: pictures, a snapshot, and its console and network logs.
#pragma once

#include <atomic>
#include <hag/page.hpp>
#include <mutex>
#include <set>

#include "interpreter/report/model.hpp"
#include "runtime/browser/logs.hpp"

namespace hag::report {

// The viewport as a PNG file's bytes, blank wherever it shows a secret. It gives up soon on a tab that hangs.
Result<std::string> picture_of(Page& page);

// A page's snapshot as a model reads it, also without credentials, or a secret that runs through several
// lines.
std::string masked_outline(const std::string& outline, const Secrets& secrets);

// Holds a run's bulky evidence to a size at which its report still opens. May be used from several threads.
class Evidence {
 public:
  explicit Evidence(size_t room) : room_(room) {}

  // Each of these gives "" once there is no more room, and says so in the attempt.
  std::string admit(std::string text, Attempt& attempt);
  std::string admit_image(std::string_view bytes, Attempt& attempt);

  std::string picture(Page& page, Attempt& attempt);
  // The file that a `screenshot` step wrote, or a new picture if that is no plain file.
  std::string saved_picture(Page& page, const std::filesystem::path& file, Attempt& attempt);
  // These two mask what they are given. Requests keep their headers and bodies if the attempt has time
  // travel.
  void take_console(std::vector<browser::ConsoleEntry> messages, const Secrets& secrets, Attempt& attempt);
  void take_network(std::vector<browser::NetworkEntry> requests, const Secrets& secrets, Attempt& attempt);
  void take_travel(Travel travel, Attempt& attempt);
  void take_snapshot(Page& page, Attempt& attempt);

 private:
  bool has_room(size_t bytes, Attempt& attempt);

  size_t room_;
  std::mutex mutex_;
  std::set<std::string> files_;  // Each takes room only once.
  std::atomic<size_t> used_ = 0;
};

}  // namespace hag::report
