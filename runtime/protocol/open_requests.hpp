// A tab's requests for data, scripts and styles, and which of them the next step should wait for.
#pragma once

#include <hag/locator.hpp>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "runtime/core/deadline.hpp"

namespace hag::protocol {

// A request that no step is owed, and that has been open for longer, is taken for a long poll.
inline constexpr Duration slowest_answer = std::chrono::seconds(5);

class OpenRequests {
 public:
  using Time = Clock::time_point;

  struct Asked {
    std::string method;
    std::string url;
    bool is_script = false;
  };
  struct Unanswered {
    std::string name;      // Its method and its URL, without the query.
    bool is_owed = false;  // A step set it off, and nothing says that it is a poll.
    bool is_write = false;
  };

  // The document is new, or has been parsed. What it asks for in the next few seconds belongs to its load.
  void note_load(Time now) { cause_at_ = now; }
  // The same for a step's input.
  void note_input(Time now);
  bool has_had_input() const { return has_had_input_; }

  void begin(const std::string& id, const Asked& asked, Time now);
  // For what no step waits for, but may still change the page: a picture, a stream, a socket or a worker.
  void begin_other(const std::string& id) { others_.insert(id); }
  // Those that are open now.
  void ignore(const Text& url);
  // From now on it is awaited only while data keeps coming, since the page may never read it to its end.
  void doubt(const std::string& id, Time now);
  void note_data(const std::string& id, Time now);
  // A script that ends while the document is being parsed has run by DOMContentLoaded.
  void end(const std::string& id, bool is_parsing, Time now);

  // Whether any is open, polls too, or has only just been answered.
  bool is_active(Time now) const;
  // Whether the network could still bring anything at all.
  bool is_listening(Time now) const;
  // Whether one that the load or a step set off is open. One that is owed counts for as long as `patience`.
  bool is_awaited(Duration patience, Time now) const;
  // The one that matters most of those, however old it is.
  std::optional<Unanswered> unanswered(Time now) const;
  // How many such have been answered.
  int answers() const { return answers_; }

 private:
  struct Request {
    Asked asked;
    std::string address;  // Without the numbers of its query, which a poll changes each time.
    Time start;
    int round = 0;  // How many requests for the address came straight before it; -1 after a step.
    bool is_background = false;
    bool is_owed = false;
    std::optional<Time> last_data;  // Only once it is in doubt.

    bool is_stalled(Time now) const;
  };
  struct Answer {
    Time time;
    int round = 0;
    bool was_held = false;  // For long, while steps went on.
  };

  int round_of(const std::string& address, Time now) const;
  bool is_repeat(const Asked& asked) const;

  std::map<std::string, Request> open_;     // By id.
  std::set<std::string> others_;            // Their ids.
  std::map<std::string, Answer> answered_;  // By address.
  std::set<std::string> fetched_paths_;     // Since the last input.
  std::set<std::string> long_polls_;        // Their addresses.
  Time cause_at_;
  Time last_answer_;
  Time last_awaited_answer_;
  Time last_script_;
  int answers_ = 0;
  bool has_had_input_ = false;
};

}  // namespace hag::protocol
