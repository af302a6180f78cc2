// hag run: runs scripts and their tests.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/commands/report_files.hpp"
#include "cli/map/run_mapper.hpp"
#include "cli/playback/run_recording.hpp"
#include "cli/repl/prompt.hpp"
#include "cli/scripts/batch_run.hpp"
#include "cli/scripts/scripts.hpp"
#include "cli/scripts/test_lines.hpp"
#include "cli/scripts/watch.hpp"
#include "cli/settings/command.hpp"
#include "cli/settings/settings.hpp"
#include "cli/suite/last_failed.hpp"
#include "cli/suite/listing.hpp"
#include "interpreter/lock/edits.hpp"
#include "interpreter/runner/progress.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli {
namespace {

void warn(const Settings& settings, const std::string& message) {
  if (!settings.quiet) interpreter::write_error_output("warning: " + grammar::printable(message) + "\n");
}

// One command line may serve many sets of scripts, so a spare param is refused only if it looks misspelt.
Result<void> check_spare_params(const std::vector<Batch>& batches, const Settings& settings) {
  const auto& given = settings.run.inputs.params;
  std::vector<std::string> declared;
  for (const Batch& batch : batches) {
    for (const interpreter::Program& program : batch.programs)
      std::ranges::move(interpreter::param_names(program), std::back_inserter(declared));
  }
  std::vector<std::string> unset = declared;
  std::erase_if(unset, [&](const std::string& name) { return given.contains(name); });
  for (const auto& [name, value] : given) {
    if (std::ranges::find(declared, name) != declared.end()) continue;
    const std::string message = fmt::format("no script has a param `{}`", name);
    if (auto hints = did_you_mean(name, unset); !hints.empty()) return usage_error(message, std::move(hints));
    warn(settings, message);
  }
  return {};
}

// A settings file serves scripts that are not in this run too, so its spare params are only warned of.
void warn_of_misspelt_params(const Batch& batch) {
  std::vector<std::string> declared;
  for (const interpreter::Program& program : batch.programs)
    std::ranges::move(interpreter::param_names(program), std::back_inserter(declared));
  std::set<std::string> warnings;
  for (const Settings& project : batch.projects) {
    const auto& given = project.run.inputs.params_in_settings;
    std::vector<std::string> unset = declared;
    std::erase_if(unset, [&](const std::string& name) { return given.contains(name); });
    for (const auto& [name, value] : given) {
      const std::vector<std::string> hints = did_you_mean(name, unset);
      if (hints.empty() || std::ranges::count(declared, name) > 0) continue;
      warnings.insert(fmt::format("{} sets the param `{}`, which no script has; {}", project.file.string(),
                                  name, hints[0]));
    }
  }
  for (const std::string& warning : warnings) warn(batch.settings(), warning);
}

// Reports would show under several names what is one set of settings.
Result<void> check_projects(const std::vector<Batch>& batches, const Arguments& arguments) {
  for (const Batch& batch : batches) {
    warn_of_misspelt_params(batch);
    if (batch.projects.size() > 1 && arguments.has("--write"))
      return usage_error("--write takes the repairs of one project", {"name it with --project"});
    for (const Settings& project : batch.projects) {
      if (project.overridden.empty()) continue;
      const std::string message =
          fmt::format("{} of the project `{}`", project.overridden, project.run.project.name);
      if (batch.projects.size() > 1)
        return usage_error(message, {"to do that, run the project alone, with --project"});
      warn(project, message);
    }
  }
  return {};
}

// Gives the exit status.
int write_repairs(const std::vector<Batch>& batches) {
  struct File {
    const Batch* batch;
    std::vector<const interpreter::Module*> copies;  // Several scripts may import it.
  };
  std::map<std::filesystem::path, File> files;
  for (const Batch& batch : batches) {
    for (const interpreter::Program& program : batch.programs) {
      for (const auto& module : program.modules) {
        std::error_code ignored;
        if (!module->lock) continue;
        File& file = files[std::filesystem::weakly_canonical(module->source().name(), ignored)];
        file.batch = &batch;
        file.copies.push_back(module.get());
      }
    }
  }
  int status = 0;
  for (const auto& [path, file] : files) {
    const Settings& settings = file.batch->settings();
    const Result<std::string> told =
        interpreter::write_repairs(file.copies, file.batch->library, settings.run.frozen);
    if (!told) status = std::max(status, report(told.error()));
    if (told && !settings.quiet) interpreter::write_error_output(grammar::printable(*told));
  }
  return status;
}

std::string why_no_tests(const Arguments& arguments) {
  if (arguments.has("--last-failed")) return "none of these failed when it last ran from this folder";
  const bool is_filtered =
      std::ranges::any_of(std::array{"--grep", "--grep-invert", "--tag", "--skip-tag", "--project"},
                          [&](const char* flag) { return arguments.has(flag); });
  return is_filtered ? "the filters leave none; without them, --list names the tests and their tags"
                     : "these files only declare things for others to import";
}

// Gives the exit status.
int run_batches(const std::vector<Batch>& batches, const interpreter::RunPolicy& policy,
                const Arguments& arguments, interpreter::Reporter& reporter, RunReports* reports = nullptr) {
  interpreter::Runner runner(policy, reporter, arguments.interruption);
  std::optional<Application> application;
  BatchRun run{runner, application};
  if (arguments.has("--pause-on-failure") && !policy.only_plans)
    run.adjust = [](interpreter::RunOptions& options) { options.pause_on_failure = repl::pause_at; };
  if (reports != nullptr)
    run.after_project = [&](const Batch& batch, const Secrets& secrets) {
      reports->add_sources(batch, secrets);
    };
  const int status = run.run(batches);
  if (!arguments.has("--quiet")) {
    for (const std::string& file : run.claims->written())
      interpreter::write_error_output(grammar::printable("written: " + file) + "\n");
  }
  if (status != 0 || runner.has_found_tests()) return status;
  return report({ErrorKind::usage, "found no tests", {why_no_tests(arguments)}});
}

int list_tests(const std::vector<Batch>& batches, const interpreter::RunPolicy& policy,
               const Arguments& arguments) {
  Listing listing(arguments.interruption);
  const int status = run_batches(batches, policy, arguments, listing);
  const Result<size_t> count = listing.outcome();
  if (!count) return std::max(status, report(count.error()));
  if (status == 0 && !arguments.has("--quiet"))
    interpreter::write_error_output(counted(*count, "test") + "\n");
  return status;
}

int run_once(const Arguments& arguments, TestLines lines) {
  // Mistakes in the flags come before those in any file.
  Arguments flags_alone = arguments;
  flags_alone.flags.erase("--project");
  const Result<Settings> settings = read_settings(flags_alone, {});
  if (!settings) return report(settings.error());
  const bool may_pause = arguments.has("--pause-on-failure");
  if (may_pause && settings->run.jobs > 1)
    return report({ErrorKind::usage, "--pause-on-failure runs one test at a time", {"leave out --jobs"}});
  Result<interpreter::RunPolicy> policy = policy_from(arguments);
  if (!policy) return report(policy.error());
  policy->selection.admits = [&](const interpreter::TestCase& test) {
    return lines.admits(test) && (!arguments.has("--last-failed") || failed_last_time(test));
  };
  if (const Result<void> paths = check_report_paths(arguments); !paths) return report(paths.error());
  if (const Result<void> known = check_time_travel(arguments); !known) return report(known.error());
  RunReports reports(arguments, policy->selection.shard, settings->run.jobs);
  interpreter::Diagnostics mistakes;
  const std::vector<Batch>* batches = load_scripts(arguments, &mistakes);
  reports.add_problems(mistakes);
  if (batches == nullptr) return reports.finish(static_cast<int>(ErrorKind::usage));
  const Result<void> fit = check_spare_params(*batches, *settings)
                               .and_then([&] { return check_projects(*batches, arguments); })
                               .and_then([&] { return lines.find_tests(*batches); });
  if (!fit) return reports.finish(report(fit.error()));
  if (policy->only_plans) return list_tests(*batches, *policy, arguments);

  interpreter::Progress progress({.quiet = settings->quiet,
                                  .names_files = batches->size() > 1 || batches->front().programs.size() > 1,
                                  .parallel = settings->run.jobs > 1,
                                  .may_pause = may_pause});
  interpreter::Reporters reporters;
  reporters.add(progress);
  FailureMemory failures;
  reporters.add(failures);
  reports.follow(reporters, *batches);
  RunRecording recording(arguments);
  if (const Result<void> usable = recording.check(); !usable) return report(usable.error());
  reporters.add(recording);
  map::RunMapper mapper;
  if (const auto added = mapper.join(reporters, arguments, batches->front().settings().file); !added)
    return reports.finish(report(added.error()));
  int status = run_batches(*batches, *policy, arguments, reporters, &reports);
  if (const Result<void> mapped = mapper.write(settings->quiet); !mapped)
    status = std::max(status, report(mapped.error()));
  if (const Result<void> saved = recording.save("Recorded by hag run.", status != 0); !saved)
    status = std::max(status, report(saved.error()));
  if (arguments.has("--write") && !arguments.interruption.is_cancelled())
    status = std::max(status, write_repairs(*batches));
  progress.summarize();
  return reports.finish(status);
}

int run_scripts(const Arguments& given) {
  Arguments arguments = given;
  const TestLines lines(arguments.positional);
  const auto run = [&](const Arguments& due) { return run_once(due, lines); };
  return arguments.has("--watch") ? watch_scripts(arguments, run) : run(arguments);
}

}  // namespace

Command run_command() {
  std::vector<Flag> flags = {
      {"--param", "NAME=VALUE", "Give a param its value"},
      {"--jobs,-j", "N", "Run this many tests at once, each job with a browser of its own"},
      {"--frozen", "", "Call no model and write no lock (the default where CI is set)"},
      {"--update", "", "Allow both, in CI too"},
      {"--heal", "", "Hold written locators to the elements that they found before, and find those again"},
      {"--write", "", "With --heal, put the repairs into the scripts"},
      {"--map", "FILE", "Write a map of the states that the pages went through"},
      {"--pause-on-failure", "", "When a test fails, open a prompt on its page and with its names"},
      {"--watch", "", "Run each script again when it, an import or its settings file is saved"},
      record_flag(),
      time_travel_flag(),
  };
  std::ranges::move(suite_flags(), std::back_inserter(flags));
  std::ranges::move(report_flags(), std::back_inserter(flags));
  std::ranges::move(settings_flags(), std::back_inserter(flags));
  return {.name = "run",
          .summary = "Run scripts and their tests",
          .example = "hag run checkout.hag --base-url http://localhost:8080 --param user=ada",
          .positional = {"FILE", "Scripts, or folders of them; FILE:LINE for one test", true, true},
          .flags = std::move(flags),
          .run = run_scripts};
}

}  // namespace hag::cli
