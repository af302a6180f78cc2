#include "cli/commands/report_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/commands/run_variant.hpp"
#include "interpreter/report/late_secrets.hpp"
#include "interpreter/report/terminal.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli {
namespace {

namespace fs = std::filesystem;

struct Format {
  const char* flag;
  const char* help;
  Result<void> (*write)(const report::Report&, const fs::path&);
};

constexpr std::array<Format, 3> formats = {{
    {"--junit", "Write a JUnit XML report", report::write_junit},
    {"--json", "Write a JSON report, which `hag report` can merge and convert", report::write_json},
    {"--html", "Write a report that is one web page", report::write_html},
}};

std::optional<report::TravelFor> travel_in(const Arguments& arguments) {
  using enum report::TravelFor;
  const std::string word = arguments.last("--time-travel").value_or("failures");
  if (word == "failures") return failures;
  if (word == "always") return always;
  return word == "never" ? std::optional(never) : std::nullopt;
}

}  // namespace

Flag time_travel_flag() {
  return {"--time-travel", "WHEN",
          "Record each step's page for the report: failures (the default), always or never"};
}

std::vector<Flag> report_flags() {
  std::vector<Flag> flags;
  flags.reserve(formats.size() + 1);
  for (const Format& format : formats) flags.push_back({format.flag, "FILE", format.help});
  flags.push_back({"--github", "", "Print annotations for GitHub Actions, as `hag run` does there unasked"});
  return flags;
}

Result<void> check_time_travel(const Arguments& arguments) {
  if (travel_in(arguments)) return {};
  return usage_error("--time-travel needs failures, always or never, not " +
                     quote(arguments.last("--time-travel").value_or("")));
}

Result<void> check_report_paths(const Arguments& arguments) {
  std::map<fs::path, std::string> flags;
  for (const Format& format : formats) {
    const std::optional<std::string> path = arguments.last(format.flag);
    if (!path) continue;
    std::error_code ignored;
    if (path->empty() || path->ends_with('/') || fs::is_directory(*path, ignored) ||
        includes(*path, Pattern{R"((\.hag|\.hag\.lock|(^|/)hag\.json)$)", "i"}))
      return usage_error(
          fmt::format("{} needs the name of a file to write, not {}", format.flag, quote(*path)));
    const auto [other, is_new] =
        flags.emplace(fs::weakly_canonical(fs::absolute(*path, ignored), ignored), format.flag);
    if (!is_new && !fs::is_other(*path, ignored))
      return usage_error(fmt::format("{} and {} name the same file", other->second, format.flag));
  }
  // A merged report may replace one of its parts.
  const auto spare = [&](const std::string& input, std::string_view may_replace_it) -> Result<void> {
    std::error_code ignored;
    const auto clash = flags.find(fs::weakly_canonical(fs::absolute(input, ignored), ignored));
    if (clash == flags.end() || clash->second == may_replace_it) return {};
    return usage_error(fmt::format("{} would overwrite {}", clash->second, input));
  };
  for (const std::string& input : arguments.positional) HAG_TRY(spare(input, "--json"));
  for (const char* flag : {"--config", "--secrets-file"}) {
    if (const std::optional<std::string> input = arguments.last(flag)) HAG_TRY(spare(*input, ""));
  }
  return {};
}

int write_reports(const report::Report& whole, const Arguments& arguments, bool annotates) {
  int status = 0;
  const auto note = [&](const Result<void>& written) {
    if (!written) status = cli::report({ErrorKind::usage, written.error().message, written.error().hints});
  };
  for (const Format& format : formats) {
    if (const auto path = arguments.last(format.flag)) note(format.write(whole, *path));
  }
  if (annotates) {
    note(report::github_annotations(whole).and_then(
        [](const std::string& lines) { return interpreter::write_output(lines, {}); }));
  }
  return status;
}

RunReports::RunReports(const Arguments& arguments, const interpreter::Shard& shard, int jobs)
    : arguments_(arguments),
      collector_(
          has_evidence() ? report::Collector::Detail::evidence : report::Collector::Detail::output,
          [this](const report::Test& test) { add(test); },
          has_evidence() ? travel_in(arguments).value_or(report::TravelFor::never)
                         : report::TravelFor::never) {
  const auto now = std::chrono::floor<Duration>(std::chrono::system_clock::now().time_since_epoch());
  report_.runs.push_back(
      {.shard = shard.index, .shards = shard.count, .jobs = jobs, .started_ms = now.count()});
}

bool RunReports::has_evidence() const {
  return arguments_.has("--html") || arguments_.has("--json") ||
         arguments_.last("--time-travel").value_or(arguments_.has("--junit") ? "failures" : "never") !=
             "never";
}

bool RunReports::annotates() const {
  return arguments_.has("--github") || interpreter::is_on_github_actions();
}

void RunReports::follow(interpreter::Reporters& reporters, const std::vector<Batch>& batches) {
  if (has_evidence()) report_.runs.front().variant = variant_of(arguments_, batches);
  std::set<std::string> projects;
  for (const Batch& batch : batches) {
    for (const Settings& settings : batch.projects) projects.insert(settings.run.project.name);
  }
  projects.erase("");
  report_.runs.front().projects.assign(projects.begin(), projects.end());
  reporters.add(collector_);
}

void RunReports::add(const report::Test& test) {
  if (!is_wanted()) return;
  report_.add(test);
  if (!test.attempts.empty()) files_begun_.insert(test.file);
  has_failure_ = has_failure_ || test.exit_status != 0;
}

void RunReports::add_sources(const Batch& batch, const Secrets& secrets) {
  if (!has_evidence()) return;
  for (const interpreter::Program& program : batch.programs) {
    const bool has_begun = files_begun_.contains(program.main().source().name());
    for (const auto& module : program.modules) {
      const grammar::Source& source = module->source();
      if (!has_begun && !report_.sources.contains(source.name())) continue;
      // Each project may know other secrets.
      std::string& text = report_.sources.try_emplace(source.name(), source.text()).first->second;
      text = secrets.mask(text);
    }
  }
}

void RunReports::add_problems(const interpreter::Diagnostics& problems) {
  if (!is_wanted()) return;
  std::map<std::string, report::Test> files;
  for (const grammar::Diagnostic& diagnostic : problems) {
    const report::Problem problem = report::problem_from(diagnostic);
    if (problem.file.empty()) {
      report_.errors.push_back(problem.message);
      continue;
    }
    const report::Test broken{.file = problem.file,
                              .is_set_up = true,
                              .status = report::Status::failed,
                              .exit_status = static_cast<int>(ErrorKind::usage)};
    files.try_emplace(problem.file, broken).first->second.problems.push_back(problem);
  }
  for (const auto& [file, test] : files) add(test);
}

int RunReports::finish(int status) {
  for (const Secrets& secrets : collector_.late_secrets()) {
    report_.mask_again(secrets);
    for (const fs::path& folder : collector_.failure_folders()) {
      if (!report::mask_failure_again(folder, secrets)) continue;
      fmt::print(stderr,
                 "removed {}: its page showed a password that a later test typed. Declare it as a `secret` "
                 "to hide it in the log too.\n",
                 (folder / "failure.png").string());
    }
  }
  if (!is_wanted()) return status;
  report::Run& run = report_.runs.front();
  run.duration_ms = elapsed_since(start_).count();
  run.exit_status = status;
  run.selected = collector_.selected();
  if (status != 0 && !has_failure_ && report_.errors.empty()) {
    const std::string which = run.shards > 1 ? fmt::format("shard {}/{}", run.shard, run.shards) : "the run";
    report_.errors.push_back(
        fmt::format("{} ended with status {} though no test failed; its log says why", which, status));
  }
  return std::max(status, write_reports(report_, arguments_, annotates()));
}

}  // namespace hag::cli
