// A tab's requests for data, scripts and styles, and which of them the next step should wait for.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "runtime/core/deadline.hpp"

namespace hag::protocol {

// A request that has been open for longer is taken for a long poll.
inline constexpr Duration slowest_answer = std::chrono::seconds(5);

class OpenRequests {
 public:
  using Time = Clock::time_point;

  // The document is new, or has been parsed. What it asks for in the next few seconds belongs to its load.
  void note_load(Time now) { cause_at_ = now; }
  // The same for a step's input.
  void note_input(Time now);
  bool has_had_input() const { return has_had_input_; }

  void begin(const std::string& id, const std::string& url, bool is_script, Time now);
  // From now on it is awaited only while data keeps coming, since the page may never read it to its end.
  void doubt(const std::string& id, Time now);
  void note_data(const std::string& id, Time now);
  // A script that ends while the document is being parsed has run by DOMContentLoaded.
  void end(const std::string& id, bool is_parsing, Time now);

  // Whether any is open, polls too, or has only just been answered.
  bool is_active(Time now) const;
  // Whether one that the load or a step set off is open. One of a step's counts for as long as `patience`.
  bool is_awaited(Duration patience, Time now) const;
  // How many such have been answered.
  int answers() const { return answers_; }

 private:
  struct Request {
    std::string address;  // Without the numbers of its query, which a poll changes each time.
    Time start;
    int round = 0;  // How many requests for the address came straight before it; -1 after a step.
    bool is_script = false;
    bool is_background = false;
    bool follows_input = false;
    std::optional<Time> last_data;  // Only once it is in doubt.
  };
  struct Answer {
    Time time;
    int round = 0;
  };

  int round_of(const std::string& address, Time now) const;

  std::map<std::string, Request> open_;     // By id.
  std::map<std::string, Answer> answered_;  // By address.
  Time cause_at_;
  Time last_answer_;
  Time last_script_;
  int answers_ = 0;
  bool has_had_input_ = false;
};

}  // namespace hag::protocol
