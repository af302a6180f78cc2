// Follows the pages of one attempt. Their logs are masked only at its end, when all of its secrets are known.
#pragma once

#include <deque>
#include <map>

#include "interpreter/report/travel.hpp"
#include "runtime/browser/logbook.hpp"

namespace hag::report {

class PageWatch {
 public:
  void add(Page& page, bool records_dom);
  // `moment` is the step's serial number in the timeline.
  void end_step(Page& page, size_t moment, bool is_check);
  // For a step that the timeline has dropped.
  void forget(size_t moment) { steps_.erase(moment); }
  // Gets from the browser what time travel still needs.
  void complete(Page& page);

  struct Yield {
    std::vector<browser::ConsoleEntry> console;  // These two are not masked.
    std::vector<browser::NetworkEntry> network;
    std::optional<Travel> travel;
    std::map<size_t, Stop> stops;  // By moment.
    std::vector<std::string> left_out;
  };
  // Ends the watch. With time travel, the requests have their responses' bodies.
  Yield finish(bool with_travel, const Secrets& secrets, Clock::time_point start);

 private:
  browser::Logbook* logbook_of(Page& page);
  StepEnd next_end();

  std::deque<browser::Logbook> logbooks_;
  bool has_dropped_pages_ = false;
  std::map<size_t, StepEnd> steps_;  // By moment.
  StepEnd latest_;
  std::optional<StepEnd> last_look_;
};

}  // namespace hag::report
