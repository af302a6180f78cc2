// Runs one job to its verdict: its attempts, their time limits, and the clean-up after each.
#pragma once

#include "interpreter/runner/browser_slot.hpp"
#include "interpreter/runner/environment.hpp"
#include "interpreter/runner/jobs.hpp"

namespace hag::interpreter {

// A thread of the run, and its browser.
struct Lane {
  int number = 0;
  BrowserSlot browser;
  bool has_more_to_do = false;  // If so, the next page is made while this one is in use.
};

struct JobResult {
  Verdict verdict;
  // Left by a top level that has tests and passed, and by a test that did not fail.
  std::shared_ptr<const Globals> globals;
  // These are left by such a top level alone.
  std::shared_ptr<const Leftovers> leftovers;  // Null if there is nothing to clean up.
  std::vector<Job> computed_tests;
};

// Tells the reporter of each attempt, but not of the verdict.
JobResult run_job(const Job& job, RunEnvironment& environment, Lane& lane);

}  // namespace hag::interpreter
