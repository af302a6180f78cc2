// Shows a run on standard error: a line for each step, each error in full, and a summary.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "interpreter/runner.hpp"
#include "runtime/core/deadline.hpp"

namespace hag::interpreter {

// Whether standard error is a terminal that wants colour.
bool wants_colour();

// Writes to standard error. If that fails, there is nowhere left to say so.
void write_error_output(std::string_view text);

class Progress : public Reporter {
 public:
  struct Options {
    bool quiet = false;        // Only errors.
    bool names_files = false;  // For a run of several.
    bool parallel = false;     // Each test's lines are held until it ends, so that they stay together.
  };

  explicit Progress(Options options) : options_(options) {}

  void on_event(int lane, const Event& event) override;
  void on_verdict(int lane, const Verdict& verdict) override;
  void summarize() const;

 private:
  struct Lane {
    std::string held;
    std::vector<std::string> headings;  // Of the groups that are open.
    size_t headings_shown = 0;          // A group with nothing in it gets one line, not two.
  };

  void add_line(Lane& lane, const std::string& text) const;
  std::string outcome_line(const std::string& what, Duration elapsed, bool failed) const;
  std::string paint(std::string_view style, const std::string& text) const;

  Options options_;
  bool colour_ = wants_colour();
  Clock::time_point start_ = Clock::now();
  std::map<int, Lane> lanes_;
  bool has_started_ = false;
  int passed_ = 0;
  std::vector<std::string> failed_;
  std::set<std::pair<std::pair<std::string, int>, std::string>> heals_;  // By file and line.
  int model_calls_ = 0;
  ModelCalled model_totals_;
};

}  // namespace hag::interpreter
