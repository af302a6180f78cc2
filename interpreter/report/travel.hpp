// Makes an attempt's time travel of what its pages have logged.
#pragma once

#include <hag/secrets.hpp>

#include "interpreter/report/travel_model.hpp"
#include "runtime/protocol/dom_log.hpp"

namespace hag::report {

enum class TravelFor { never, failures, always };

// A step that has ended on a page whose DOM is recorded.
struct StepEnd {
  size_t number = 0;  // As the page was told it.
  std::string tab;
  Clock::time_point previous;  // When the step before it ended.
  Clock::time_point time;
  bool is_check = false;
};

class TravelBuilder {
 public:
  // Times in the report count from `start`.
  TravelBuilder(std::vector<protocol::DomLog> logs, const Secrets& secrets, Clock::time_point start);

  // `next` is the step that followed, if it is known.
  Stop stop_of(const StepEnd& step, const StepEnd* next) const;
  Travel take();

 private:
  struct Mark {
    Clock::time_point time;
    std::string kind;
    Value targets;
  };

  void add_snapshots(const std::vector<protocol::DomLog::Snapshot>& snapshots, const Secrets& secrets,
                     Clock::time_point start);
  void add_notices(const Value& texts);
  void add_resource(const protocol::DomLog::Response& response, const Secrets& secrets);
  Count count_until(Clock::time_point time) const;
  Count first_marked(const StepEnd& step, std::string_view kind) const;
  Count before_input(const StepEnd& step) const;

  Travel travel_;
  std::vector<Mark> marks_;                                     // One for each snapshot.
  std::map<size_t, std::vector<Count>> ends_;                   // The snapshots of each step's end.
  std::map<std::string, std::map<std::string, size_t>> shown_;  // The notices that each frame shows, by text.
};

// Whether the bytes are something to read, and so to mask.
bool is_readable(std::string_view bytes);

size_t size_of(const Travel& travel);

}  // namespace hag::report
