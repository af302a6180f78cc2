// The reports that `hag run` and `hag report` are asked for.
#pragma once

#include "cli/scripts/scripts.hpp"
#include "cli/settings/command.hpp"
#include "interpreter/report/collector.hpp"
#include "interpreter/report/report.hpp"

namespace hag::cli {

std::vector<Flag> report_flags();
Flag time_travel_flag();
Result<void> check_time_travel(const Arguments& arguments);

// Refuses a path that would lose a script or another report, before any time is spent.
Result<void> check_report_paths(const Arguments& arguments);

// Writes each that it can, and gives the exit status.
int write_reports(const report::Report& whole, const Arguments& arguments, bool annotates);

// Keeps of a run what its reports need, and writes the text file of each failure.
class RunReports {
 public:
  RunReports(const Arguments& arguments, const interpreter::Shard& shard, int jobs);

  void follow(interpreter::Reporters& reporters, const std::vector<Batch>& batches);
  // Once the scripts have run, and so all of their secrets are known.
  void add_sources(const Batch& batch, const Secrets& secrets);
  // Mistakes that kept the scripts from starting.
  void add_problems(const interpreter::Diagnostics& problems);
  // Writes the reports. Gives `status`, or a worse one if that fails.
  int finish(int status);

 private:
  bool has_evidence() const;
  bool annotates() const;
  bool is_wanted() const { return has_evidence() || arguments_.has("--junit") || annotates(); }
  void add(const report::Test& test);

  const Arguments& arguments_;
  Clock::time_point start_ = Clock::now();
  report::Report report_;
  report::Collector collector_;
  std::set<std::string> files_begun_;
  bool has_failure_ = false;
};

}  // namespace hag::cli
