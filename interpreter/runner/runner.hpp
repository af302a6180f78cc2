// Runs scripts and their tests, each in a browser context of its own.
#pragma once

#include <hag/browser.hpp>
#include <span>

#include <hag/model.hpp>
#include "interpreter/check/program.hpp"
#include "interpreter/eval/servers.hpp"
#include "interpreter/report/reporter.hpp"
#include "interpreter/runner/inputs.hpp"

namespace hag::interpreter {

class Console;

inline constexpr int max_retries = 100;

// A named set of settings. Its tags select tests as those of a Selection do.
struct Project {
  std::string name;
  std::vector<std::string> tags;
  std::vector<std::string> unwanted_tags;
};

struct RunOptions {
  Project project;
  BrowserOptions browser;
  PageOptions page;  // The runner supplies the listener, and a results folder under this one.
  llm::ModelSettings model;
  agent::Settings agent;  // Unless it has a way to open a model, the runner opens `model`.
  std::vector<Server> servers;
  Inputs inputs;
  bool frozen = false;
  bool update = false;  // As asked for in so many words, and not merely for want of --frozen.
  bool heal = false;
  int jobs = 1;
  int retries = 0;
  std::optional<Duration> test_timeout;

  // These may be empty.

  // Takes the lines of `print` and `output` in place of standard output, one at a time.
  std::function<Result<void>(std::string_view line)> write_line;
  // Called once, before the first code runs, if any does. Gives the base URL, or "" to leave it.
  std::function<Result<std::string>(const Cancellation&)> start_application;
  // Called before each attempt.
  std::function<void(Host& host, const TestCase& test)> adjust_host;
  // Called when a test has failed for good, before its clean-up. Gives whether more tests may start.
  std::function<bool(Console& console, const Diagnostic& problem)> pause_on_failure;
};

// Which tests run. An empty list leaves none out.
struct Selection {
  std::vector<Pattern> patterns;
  std::vector<Pattern> unwanted_patterns;
  std::vector<std::string> tags;
  std::vector<std::string> unwanted_tags;
  Shard shard;
  std::function<bool(const TestCase& test)> admits;
};

// What holds for a whole run, whatever settings its scripts have.
struct RunPolicy {
  Selection selection;
  int repeat = 1;
  bool fails_fast = false;
  bool only_plans = false;  // No test runs, and none gets a verdict.
  std::optional<Duration> time_limit;
};

struct RunState;

class Runner {
 public:
  Runner(RunPolicy policy, Reporter& reporter, const Cancellation& interruption);
  ~Runner();

  // Runs scripts that share their settings. Nothing of them runs unless every param and secret that their
  // selected tests need has a value.
  void run(std::span<const Program> programs, const stdlib::Library& library, const RunOptions& options);

  // The highest of any verdict.
  int exit_status() const;
  // Whether the selection has any test, in this shard or another.
  bool has_found_tests() const;

 private:
  std::unique_ptr<RunState> state_;
};

// Runs every test, and gives the exit status.
int run_programs(std::span<const Program> programs, const stdlib::Library& library, const RunOptions& options,
                 Reporter& reporter);

}  // namespace hag::interpreter
