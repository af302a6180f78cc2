// hag run: runs scripts and their tests.
#include <fmt/format.h>

#include <algorithm>

#include "cli/command.hpp"
#include "cli/scripts.hpp"
#include "cli/settings.hpp"
#include "interpreter/lock_edits.hpp"
#include "interpreter/progress.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli {
namespace {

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
    if (!settings.quiet) interpreter::write_error_output("warning: " + grammar::printable(message) + "\n");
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
    const Settings& settings = file.batch->settings;
    const Result<std::string> told =
        interpreter::write_repairs(file.copies, file.batch->library, settings.run.frozen);
    if (!told) status = std::max(status, report(told.error()));
    if (told && !settings.quiet) interpreter::write_error_output(grammar::printable(*told));
  }
  return status;
}

int run_scripts(const Arguments& arguments) {
  // Mistakes in the flags come before those in any file.
  const Result<Settings> settings = read_settings(arguments, {});
  if (!settings) return report(settings.error());
  const std::vector<Batch>* batches = load_scripts(arguments);
  if (batches == nullptr) return static_cast<int>(ErrorKind::usage);
  if (const Result<void> spare = check_spare_params(*batches, *settings); !spare)
    return report(spare.error());

  interpreter::Progress progress({.quiet = settings->quiet,
                                  .names_files = batches->size() > 1 || batches->front().programs.size() > 1,
                                  .parallel = settings->run.jobs > 1});
  int status = 0;
  for (const Batch& batch : *batches) {
    if (arguments.interruption.is_cancelled()) status = static_cast<int>(ErrorKind::interrupted);
    if (status == static_cast<int>(ErrorKind::interrupted)) break;
    const Result<interpreter::RunOptions> options = start_run(batch.settings);
    status = std::max(status,
                      options ? interpreter::run_programs(batch.programs, batch.library, *options, progress)
                              : report(options.error()));
  }
  if (arguments.has("--write") && !arguments.interruption.is_cancelled())
    status = std::max(status, write_repairs(*batches));
  progress.summarize();
  return status;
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
  };
  std::ranges::move(settings_flags(), std::back_inserter(flags));
  return {.name = "run",
          .summary = "Run scripts and their tests",
          .example = "hag run checkout.hag --base-url http://localhost:8080 --param user=ada",
          .positional = {"FILE", "Scripts, or folders of them", true, true},
          .flags = std::move(flags),
          .run = run_scripts};
}

}  // namespace hag::cli
