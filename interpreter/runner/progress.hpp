// Shows a run on standard error. A log gets a line for each step. A terminal gets a line for each test of a
// suite, above a live view of those that are running. Both get each error in full, and a summary.
#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "interpreter/report/collector.hpp"
#include "interpreter/report/summary.hpp"
#include "interpreter/report/terminal.hpp"
#include "interpreter/runner/runner.hpp"

namespace hag::interpreter {

class Progress : public Reporter {
 public:
  struct Options {
    bool quiet = false;        // Only errors.
    bool names_files = false;  // For a run of several.
    bool parallel = false;     // Each test's lines are held until it ends, so that they stay together.
    bool may_pause = false;    // A prompt may need the terminal, so nothing is redrawn.
  };

  explicit Progress(Options options) : options_(options) {}
  ~Progress() override { stop_status(); }

  void on_plan(const Plan& plan) override;
  void on_attempt_started(int lane, const TestCase& test, const Attempt& attempt) override;
  void on_event(int lane, const Event& event) override;
  void on_loop_progress(int lane, const LoopProgress& progress) override;
  void on_attempt_ended(int lane, const TestCase& test, const Attempt& attempt) override;
  void on_verdict(int lane, const Verdict& verdict) override;
  void summarize();

 private:
  struct Lane {
    std::deque<std::string> held;
    std::vector<std::string> headings;  // Of the groups that are open.
    size_t headings_shown = 0;          // A group with nothing in it gets one line, not two.
    std::string test;                   // Empty between attempts.
    std::string project;
    std::string last_step;
    Clock::time_point start;
    LoopProgress loop;
    Clock::time_point loop_start;
  };

  void add_line(Lane& lane, const std::string& text) const;
  static std::string release(Lane& lane);
  std::string errors_of(const Diagnostics& problems, const TestCase& test, int exit_status) const;
  std::string outcome_line(const std::string& what, Duration elapsed, bool failed) const;
  std::string verdict_line(const Verdict& verdict) const;
  std::string name_of(const TestCase& test) const;
  std::string paint(std::string_view style, const std::string& text) const {
    return painted(colour_, style, text);
  }
  std::string bar(report::Count ended, report::Count total, report::Count failed) const;
  std::string loop_status(const Lane& lane) const;
  std::vector<std::string> status_lines() const;
  void keep_status_up(const std::stop_token& stop);
  void stop_status();

  Options options_;
  bool colour_ = wants_colour();
  bool is_live_ = !options_.quiet && !options_.may_pause && is_live_terminal();
  bool is_brief_ = false;  // Steps show only for a test that fails.
  Clock::time_point start_ = Clock::now();
  bool has_started_ = false;
  report::Count planned_ = 0;
  report::Count ended_ = 0;
  std::map<int, Lane> lanes_;
  report::Summary summary_;
  report::Collector collector_{report::Collector::Detail::outcomes,
                               [this](const report::Test& test) { summary_.add(test); }};

  std::mutex mutex_;  // Against the thread that redraws the status.
  std::jthread ticker_;
};

}  // namespace hag::interpreter
