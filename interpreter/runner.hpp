// Runs scripts and their tests, each in a browser context of its own.
#pragma once

#include <hag/browser.hpp>
#include <span>

#include <hag/model.hpp>
#include "interpreter/inputs.hpp"
#include "interpreter/program.hpp"
#include "interpreter/servers.hpp"

namespace hag::interpreter {

struct RunOptions {
  BrowserOptions browser;
  PageOptions page;  // The runner supplies the listener, and a results folder under this one.
  llm::ModelSettings model;
  agent::Settings agent;  // The runner supplies the way to open the model.
  std::vector<Server> servers;
  Inputs inputs;
  bool frozen = false;
  bool update = false;  // As asked for in so many words, and not merely for want of --frozen.
  bool heal = false;
  int jobs = 1;
};

// How a test ended, or a script that has no tests or that failed before them.
struct Verdict {
  std::string file;
  std::string test;  // Empty for a script.
  Duration elapsed{};
  int exit_status = 0;
  Diagnostics problems;  // With secrets masked.
};

// Follows a run. Calls come one at a time; `lane` tells apart the threads of a parallel run.
class Reporter {
 public:
  virtual ~Reporter() = default;
  virtual void on_event(int lane, const Event& event) = 0;
  virtual void on_verdict(int lane, const Verdict& verdict) = 0;
};

// Writes to standard output, and fails if that is closed or full.
Result<void> write_output_line(std::string_view line, const Cancellation& cancellation);

// Gives the exit status: the highest of any verdict. Nothing runs unless every param and secret has a value.
int run_programs(std::span<const Program> programs, const Library& library, const RunOptions& options,
                 Reporter& reporter);

}  // namespace hag::interpreter
