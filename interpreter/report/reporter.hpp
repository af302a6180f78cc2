// What a run tells those who follow it: its plan, each attempt at a test, and each test's verdict.
#pragma once

#include <chrono>
#include <filesystem>
#include <hag/page.hpp>
#include <string>
#include <vector>

#include "grammar/diagnostic.hpp"

namespace hag::interpreter {

using Diagnostics = std::vector<grammar::Diagnostic>;

// A test, one row or repeat of it, or a script that has no tests. Its texts have their secrets masked.
struct TestCase {
  std::string file;
  std::string name;  // Empty for a script. No two tests of a file share one.
  int line = 1;
  int column = 1;
  std::vector<std::string> tags;
  int repeat = 0;  // From 1 under --repeat, and otherwise 0.
  // The top-level code of a file that has tests. It is in no plan, and has a verdict only if it fails.
  bool is_set_up = false;
  int rank = 0;         // Its position among the tests of its file, whichever of them this run selects.
  std::string project;  // Empty if the settings have none.
};

// As in "pays [phone]".
inline std::string with_project(std::string name, const std::string& project) {
  return project.empty() ? std::move(name) : name + " [" + project + "]";
}

struct Shard {
  int index = 1;
  int count = 1;
};

struct Plan {
  std::vector<TestCase> tests;  // Each gets exactly one verdict, however the run ends.
  Shard shard;
  int jobs = 1;
  size_t selected = 0;  // In all shards together, with their repeats.
};

struct Attempt {
  int number = 1;
  std::chrono::system_clock::time_point started;
  std::filesystem::path results_folder;  // Its own. Made by whoever first writes to it.
  // The rest is known once it has ended.
  Duration elapsed{};
  int exit_status = 0;
  Diagnostics problems;              // With secrets masked, in their source too.
  std::filesystem::path screenshot;  // Of the failure. Empty if there is none.
  bool will_retry = false;
};

struct Verdict {
  enum class Status {
    passed,
    flaky,  // Passed on a retry.
    failed,
    skipped,
    interrupted,  // Cut short by a signal or by the run's time limit.
    not_run,
  };

  TestCase test;
  Status status = Status::passed;
  std::string reason;             // Why it was skipped, interrupted or not run.
  Duration elapsed{};             // Of all attempts.
  int exit_status = 0;            // Of the last attempt.
  Diagnostics problems;           // Of the last attempt, or of what kept the script from starting.
  std::vector<Attempt> attempts;  // Empty if it never began.
};

// How far a `parallel for` has come. All are 0 once it has ended.
struct LoopProgress {
  size_t total = 0;
  size_t done = 0;
  size_t done_before = 0;  // By earlier runs. They count as done too.
  size_t failed = 0;
};

// `lane` tells apart the threads of a parallel run. A lane has one attempt at a time, and a test's attempts
// and verdict follow one another on one lane.
class Reporter {
 public:
  virtual ~Reporter() = default;

  // These calls come one at a time.

  // Comes for each group of scripts that share a settings file and a project, and adds to the plans before
  // it. Top-level code that computes its tests' names or rows runs earlier.
  virtual void on_plan(const Plan& /*plan*/) {}
  virtual void on_attempt_started(int /*lane*/, const TestCase& /*test*/, const Attempt& /*attempt*/) {}
  virtual void on_event(int /*lane*/, const Event& /*event*/) {}
  // A line from `print` or `output`, with secrets masked. The runner has written it out.
  virtual void on_output(int /*lane*/, std::string_view /*line*/) {}
  virtual void on_loop_progress(int /*lane*/, const LoopProgress& /*progress*/) {}
  virtual void on_attempt_ended(int /*lane*/, const TestCase& /*test*/, const Attempt& /*attempt*/) {}
  virtual void on_verdict(int /*lane*/, const Verdict& /*verdict*/) {}

  // These may take their time with the page, so they come on the lane's own thread while other lanes go on.
  // The reference lasts for the call. What is read from the page needs `page.options().secrets.mask`.

  // Before the first step on a page. An attempt has none if it uses no browser, and two if it signs in
  // with `session`.
  virtual void on_page_opened(int /*lane*/, Page& /*page*/) {}
  // After on_event, while there is a page.
  virtual void on_page_event(int /*lane*/, Page& /*page*/, const Event& /*event*/) {}
  // Once in an attempt that has a page: at its failure, before any clean-up, or else at its end. The tab may
  // be hung or dead. Not after an interruption.
  virtual void on_page_done(int /*lane*/, Page& /*page*/, bool /*failed*/) {}
};

// Tells several reporters, in the order of their adding.
class Reporters : public Reporter {
 public:
  void add(Reporter& reporter) { all_.push_back(&reporter); }

  void on_plan(const Plan& plan) override { tell(&Reporter::on_plan, plan); }
  void on_attempt_started(int lane, const TestCase& test, const Attempt& attempt) override {
    tell(&Reporter::on_attempt_started, lane, test, attempt);
  }
  void on_event(int lane, const Event& event) override { tell(&Reporter::on_event, lane, event); }
  void on_output(int lane, std::string_view line) override { tell(&Reporter::on_output, lane, line); }
  void on_loop_progress(int lane, const LoopProgress& progress) override {
    tell(&Reporter::on_loop_progress, lane, progress);
  }
  void on_attempt_ended(int lane, const TestCase& test, const Attempt& attempt) override {
    tell(&Reporter::on_attempt_ended, lane, test, attempt);
  }
  void on_verdict(int lane, const Verdict& verdict) override { tell(&Reporter::on_verdict, lane, verdict); }
  void on_page_opened(int lane, Page& page) override { tell(&Reporter::on_page_opened, lane, page); }
  void on_page_event(int lane, Page& page, const Event& event) override {
    tell(&Reporter::on_page_event, lane, page, event);
  }
  void on_page_done(int lane, Page& page, bool failed) override {
    tell(&Reporter::on_page_done, lane, page, failed);
  }

 private:
  void tell(auto call, auto&... arguments) {
    for (Reporter* reporter : all_) (reporter->*call)(arguments...);
  }

  std::vector<Reporter*> all_;
};

}  // namespace hag::interpreter
