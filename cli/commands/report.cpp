// hag report: merges the JSON reports of a suite's shards, and writes any format from them.
#include <fmt/format.h>

#include <algorithm>

#include "cli/commands/report_files.hpp"
#include "interpreter/report/terminal.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli {
namespace {

// CI systems put each job's files in a folder of its own, so a folder stands for all the JSON below it.
Result<std::vector<std::filesystem::path>> reports_named(const Arguments& arguments) {
  namespace fs = std::filesystem;
  std::vector<fs::path> files;
  for (const std::string& path : arguments.positional) {
    std::error_code problem;
    if (!fs::is_directory(path, problem)) {
      files.emplace_back(path);
      continue;
    }
    std::vector<fs::path> found;
    for (fs::recursive_directory_iterator entry(path, problem), end; !problem && entry != end;
         entry.increment(problem)) {
      std::error_code ignored;
      const bool is_output = fs::equivalent(entry->path(), arguments.last("--json").value_or(""), ignored);
      if (lower_ascii(entry->path().extension().string()) == ".json" && !is_output)
        found.push_back(entry->path());
    }
    if (problem) return usage_error(fmt::format("cannot read {}: {}", path, problem.message()));
    if (found.empty()) return usage_error(fmt::format("there are no .json files in {}", path));
    std::ranges::sort(found);
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

Result<int> merge_and_write(const Arguments& arguments) {
  HAG_TRY(check_report_paths(arguments));
  report::Report whole;
  std::vector<std::string> warnings = HAG_TRY(report::merge(HAG_TRY(reports_named(arguments)), whole));
  std::ranges::move(whole.gaps(), std::back_inserter(warnings));
  const bool colour = interpreter::wants_colour();
  std::string text;
  for (const std::string& warning : warnings)
    text +=
        fmt::format("{} {}\n", interpreter::painted(colour, "1;33", "warning:"), grammar::printable(warning));
  interpreter::write_error_output(text + HAG_TRY(whole.summary()).text(whole.elapsed(), colour, true));
  return write_reports(whole, arguments, arguments.has("--github"));
}

int merge_reports(const Arguments& arguments) {
  const Result<int> status = merge_and_write(arguments);
  return status ? *status : cli::report(status.error());
}

}  // namespace

Command report_command() {
  return {.name = "report",
          .summary = "Merge the JSON reports of shards, and write any format from them",
          .example = "hag report shards/ --html report.html --junit junit.xml",
          .positional = {"FILE", "Reports from `hag run --json`, or folders of them", true, true},
          .flags = report_flags(),
          .run = merge_reports};
}

}  // namespace hag::cli
