#include "cli/scripts/watch.hpp"

#include <algorithm>

#include "interpreter/eval/stack.hpp"
#include "interpreter/runner/progress.hpp"
#include "runtime/core/deadline.hpp"

namespace hag::cli {
namespace {

constexpr Duration between_looks{150};

// When each file was last written.
using Stamps = std::map<std::filesystem::path, std::filesystem::file_time_type>;

std::filesystem::file_time_type stamp_of(const std::filesystem::path& file) {
  std::error_code ignored;
  return last_write_time(file, ignored);
}

bool has_changed(const Stamps& stamps) {
  return std::ranges::any_of(stamps, [](const auto& known) { return stamp_of(known.first) != known.second; });
}

// Of all that it is read from. One that does not load has only what it had before, and the files with
// mistakes.
void renew_stamps(const std::filesystem::path& script, const Arguments& arguments, Stamps& stamps) {
  const std::filesystem::path settings = settings_file_for(script, arguments).value_or("");
  stamps[script];
  if (!settings.empty()) stamps[settings];
  const Result<std::vector<Settings>> read = read_projects(arguments, settings);
  if (const auto program = interpreter::load_program(
          script, library_for(read ? read->front().run : interpreter::RunOptions()))) {
    for (const auto& module : program->modules) stamps[module->source().name()];
  } else {
    for (const grammar::Diagnostic& mistake : program.error()) {
      if (mistake.source) stamps[mistake.source->name()];
    }
  }
  for (auto& [file, stamp] : stamps) stamp = stamp_of(file);
}

}  // namespace

int watch_scripts(const Arguments& arguments, const std::function<int(const Arguments&)>& run) {
  std::map<std::filesystem::path, Stamps> scripts;
  interpreter::Diagnostics problems;
  if (script_files(arguments, problems).empty()) {
    print_problems(problems);
    return static_cast<int>(ErrorKind::usage);
  }
  do {
    Arguments due = arguments;
    due.positional.clear();
    problems.clear();
    for (const std::filesystem::path& script : script_files(arguments, problems)) {
      Stamps& stamps = scripts[script];
      if (!stamps.empty() && !has_changed(stamps)) continue;
      // Before the run, so that a file which is saved during it counts.
      // Only such a thread has the stack for the deepest script.
      std::ignore =
          interpreter::run_on_threads(1, [&](int /*thread*/) { renew_stamps(script, arguments, stamps); });
      due.positional.push_back(script.string());
    }
    if (due.positional.empty()) continue;
    run(due);
    if (!arguments.interruption.is_cancelled())
      interpreter::write_error_output("watching for changes; Ctrl-C stops\n");
  } while (Deadline(between_looks, arguments.interruption).sleep());
  return static_cast<int>(ErrorKind::interrupted);
}

}  // namespace hag::cli
