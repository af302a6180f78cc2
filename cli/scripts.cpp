#include "cli/scripts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "interpreter/progress.hpp"
#include "interpreter/stack.hpp"
#include "runtime/core/text.hpp"
#include "stdlib/library.hpp"

namespace hag::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_errors_shown = 50;

Result<std::vector<fs::path>> scripts_under(const fs::path& path) {
  std::error_code problem;
  if (!fs::is_directory(path, problem)) return std::vector{path};
  std::vector<fs::path> files;
  fs::recursive_directory_iterator entry(path, problem);
  for (; !problem && entry != fs::recursive_directory_iterator(); entry.increment(problem)) {
    const std::string name = entry->path().filename();
    std::error_code ignored;
    if (name.starts_with('.') || name == "node_modules" || name == "hag-results") {
      entry.disable_recursion_pending();
    } else if (lower_ascii(name).ends_with(".hag") && !entry->is_directory(ignored)) {
      files.push_back(entry->path().lexically_normal());
    }
  }
  if (problem) return usage_error(fmt::format("cannot read {}: {}", path.string(), problem.message()));
  if (files.empty()) return usage_error(fmt::format("there are no .hag files in {}", path.string()));
  std::ranges::sort(files);
  return files;
}

void print_problems(const interpreter::Diagnostics& problems) {
  // A file that several others import would have its errors told for each.
  std::set<std::string> told;
  for (const grammar::Diagnostic& problem : problems) {
    const std::string text = grammar::render(problem, interpreter::wants_colour());
    if (told.insert(text).second) interpreter::write_error_output(text + "\n");
    if (told.size() == max_errors_shown && &problem != &problems.back()) {
      interpreter::write_error_output(fmt::format("and {} more errors\n", &problems.back() - &problem));
      break;
    }
  }
}

Result<void> add_script(const fs::path& file, const Arguments& arguments, std::vector<Batch>& batches,
                        interpreter::Diagnostics& problems) {
  const fs::path settings_file = HAG_TRY(settings_file_for(file, arguments));
  if (batches.empty() || batches.back().settings.file != settings_file) {
    Batch batch{HAG_TRY(read_settings(arguments, settings_file)), stdlib::library()};
    for (const auto& server : batch.settings.run.servers) batch.library.servers.push_back(server.config.name);
    batches.push_back(std::move(batch));
  }
  auto program = interpreter::load_program(file, batches.back().library);
  if (program) {
    batches.back().programs.push_back(std::move(*program));
  } else {
    std::ranges::move(program.error(), std::back_inserter(problems));
  }
  return {};
}

}  // namespace

const std::vector<Batch>* load_scripts(const Arguments& arguments, interpreter::Diagnostics* mistakes) {
  static auto* const kept = new std::deque<std::vector<Batch>>();
  std::vector<Batch>& batches = kept->emplace_back();
  interpreter::Diagnostics problems;
  const auto load_all = [&](int /*thread*/) {
    std::set<fs::path> seen;
    for (const std::string& path : arguments.positional) {
      const Result<std::vector<fs::path>> files = scripts_under(path);
      if (!files) problems.push_back({files.error().message});
      for (const fs::path& file : files.value_or(std::vector<fs::path>())) {
        if (!seen.insert(file.lexically_normal()).second) continue;
        if (const Result<void> added = add_script(file, arguments, batches, problems); !added) {
          problems.push_back({.message = added.error().message, .hints = added.error().hints});
          return;
        }
      }
    }
  };
  if (const Result<void> ran = interpreter::run_on_threads(1, load_all); !ran)
    problems.push_back({ran.error().message});
  print_problems(problems);
  if (mistakes != nullptr) *mistakes = problems;
  return problems.empty() ? &batches : nullptr;
}

int report(const Error& error) {
  interpreter::write_error_output(
      grammar::render({.message = error.message, .hints = error.hints}, interpreter::wants_colour()));
  return error.exit_status();
}

}  // namespace hag::cli
