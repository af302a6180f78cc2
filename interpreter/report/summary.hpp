// The totals of a run, and the lines that end its log.
#pragma once

#include <map>
#include <set>

#include "interpreter/report/model.hpp"

namespace hag::report {

// As in "250ms", "1.5s" or "2m 5s".
std::string time_text(Duration elapsed);

// Cut short if it is long, and with nothing that could command a terminal.
std::string one_line(std::string_view text);

std::string tokens_text(const Usage& usage);

class Summary {
 public:
  void add(const Test& test);

  Count count(Status status) const { return counts_.contains(status) ? counts_.at(status) : 0; }
  Count total() const;
  Count heals() const { return std::ssize(heals_); }
  const Usage& model() const { return model_; }

  // Failures, then flaky tests, heals, the steps that a model did, and the totals. `shows_lone_failure` is
  // false if the error of a run's only test stands just above.
  std::string text(Duration elapsed, bool colour, bool shows_lone_failure = false) const;

 private:
  struct Trouble {
    Status status;
    std::string test;
    std::string cause;
  };

  std::map<Status, Count> counts_;
  std::map<std::pair<std::pair<std::string, Count>, Test::Key>, Trouble> troubles_;  // By file and rank.
  std::set<std::tuple<std::string, Count, std::string>> heals_;                      // File, line and change.
  std::map<std::tuple<std::string, int, int>, AiStepDone> paid_steps_;               // By place.
  Usage model_;
};

}  // namespace hag::report
