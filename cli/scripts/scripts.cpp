#include "cli/scripts/scripts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>
#include <span>
#include <tuple>

#include "interpreter/eval/stack.hpp"
#include "interpreter/runner/progress.hpp"
#include "runtime/core/text.hpp"
#include "stdlib/builtins.hpp"

namespace hag::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_problems_shown = 50;

// Links to folders come last, so that a script goes by its own path if that is in reach.
std::vector<fs::path> scripts_under(const fs::path& top, interpreter::Diagnostics& problems) {
  std::error_code ignored;
  if (!fs::is_directory(top, ignored)) return {top};
  const size_t problems_before = problems.size();
  std::vector<fs::path> files;
  std::set<fs::path> visited;
  for (std::set<std::pair<bool, fs::path>> waiting = {{false, top}}; !waiting.empty();) {
    const auto [is_linked, folder] = waiting.extract(waiting.begin()).value();
    if (!visited.insert(fs::canonical(folder, ignored)).second && !ignored) continue;
    std::error_code problem;
    for (fs::directory_iterator entry(folder, problem), end; !problem && entry != end;
         entry.increment(problem)) {
      const std::string name = entry->path().filename();
      if (name.starts_with('.') || name == "node_modules" || name == "hag-results") continue;
      if (entry->is_directory(ignored)) {
        waiting.emplace(is_linked || entry->is_symlink(ignored), entry->path());
      } else if (lower_ascii(name).ends_with(".hag")) {
        files.push_back(entry->path().lexically_normal());
      }
    }
    if (problem) problems.push_back({fmt::format("cannot read {}: {}", folder.string(), problem.message())});
  }
  if (files.empty() && problems.size() == problems_before)
    problems.push_back({fmt::format("there are no .hag files in {}", top.string())});
  std::ranges::sort(files);
  return files;
}

template <class Problem>
void print_first(const std::vector<Problem>& problems, std::string_view kind) {
  for (const Problem& problem : std::span(problems).first(std::min(problems.size(), max_problems_shown)))
    interpreter::write_error_output(grammar::render(problem, interpreter::wants_colour()) + "\n");
  if (problems.size() > max_problems_shown)
    interpreter::write_error_output(
        fmt::format("and {} more {}\n", problems.size() - max_problems_shown, kind));
}

// A file that several others import has its errors found for each.
void remove_repeats(interpreter::Diagnostics& problems) {
  std::set<std::tuple<std::string, std::uint32_t, std::string>> seen;
  std::erase_if(problems, [&](const grammar::Diagnostic& problem) {
    return !seen.emplace(problem.source ? problem.source->name() : "", problem.span.begin, problem.message)
                .second;
  });
}

Result<void> add_script(const fs::path& file, const Arguments& arguments, std::vector<Batch>& batches,
                        interpreter::Diagnostics& problems) {
  const fs::path settings_file = HAG_TRY(settings_file_for(file, arguments));
  if (batches.empty() || batches.back().settings().file != settings_file) {
    Batch batch{HAG_TRY(read_projects(arguments, settings_file))};
    batch.library = library_for(batch.settings().run);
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

stdlib::Library library_for(const interpreter::RunOptions& run) {
  stdlib::Library library = stdlib::library();
  for (const interpreter::Server& server : run.servers) library.servers.push_back(server.config.name);
  return library;
}

std::vector<fs::path> script_files(const Arguments& arguments, interpreter::Diagnostics& problems) {
  std::vector<fs::path> all;
  std::set<fs::path> seen;
  for (const std::string& path : arguments.positional) {
    for (const fs::path& file : scripts_under(path, problems)) {
      if (seen.insert(file.lexically_normal()).second) all.push_back(file);
    }
  }
  return all;
}

const std::vector<Batch>& read_scripts(const Arguments& arguments, interpreter::Diagnostics& problems) {
  static auto* const kept = new std::deque<std::vector<Batch>>();
  std::vector<Batch>& batches = kept->emplace_back();
  const auto load_all = [&](int /*thread*/) {
    for (const fs::path& file : script_files(arguments, problems)) {
      if (const Result<void> added = add_script(file, arguments, batches, problems); !added) {
        problems.push_back({.message = added.error().message, .hints = added.error().hints});
        return;
      }
    }
  };
  if (const Result<void> ran = interpreter::run_on_threads(1, load_all); !ran)
    problems.push_back({ran.error().message});
  remove_repeats(problems);
  return batches;
}

const std::vector<Batch>* load_scripts(const Arguments& arguments, interpreter::Diagnostics* mistakes) {
  interpreter::Diagnostics problems;
  const std::vector<Batch>& batches = read_scripts(arguments, problems);
  print_problems(problems);
  if (mistakes != nullptr) *mistakes = problems;
  return problems.empty() ? &batches : nullptr;
}

void print_problems(const interpreter::Diagnostics& problems) {
  print_first(problems, "errors");
}

void print_problems(const std::vector<grammar::Warning>& warnings) {
  print_first(warnings, "warnings");
}

int report(const Error& error) {
  interpreter::write_error_output(
      grammar::render({.message = error.message, .hints = error.hints}, interpreter::wants_colour()));
  return error.exit_status();
}

}  // namespace hag::cli
