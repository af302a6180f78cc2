// Workflow commands that make GitHub Actions show failures, flaky tests and heals on their lines.
#include <fmt/format.h>

#include "interpreter/report/report.hpp"
#include "runtime/core/environment.hpp"
#include "runtime/core/files.hpp"

namespace hag::report {
namespace {

namespace fs = std::filesystem;

std::string escaped(std::string_view text, std::string_view also = "") {
  std::string safe;
  for (const char byte : grammar::printable(text)) {
    const bool is_special = byte == '%' || byte == '\n' || also.find(byte) != std::string_view::npos;
    safe += is_special ? fmt::format("%{:02X}", byte) : std::string(1, byte);
  }
  return safe;
}

// A job may run in any folder of the checkout.
std::string path_in_repository(const std::string& file) {
  std::error_code ignored;
  const std::string workspace = environment_variable("GITHUB_WORKSPACE");
  const fs::path root =
      fs::weakly_canonical(workspace.empty() ? fs::current_path(ignored) : fs::path(workspace), ignored);
  const std::string inside =
      fs::weakly_canonical(fs::absolute(file, ignored), ignored).lexically_relative(root);
  return inside.empty() || inside.starts_with("../") ? fs::path(file).lexically_normal().string() : inside;
}

std::string annotation(std::string_view level, const std::string& title, const Problem& problem) {
  std::string place;
  if (!problem.file.empty())
    place = fmt::format("file={},line={},", escaped(path_in_repository(problem.file), ":,"), problem.line);
  if (problem.column > 0)
    place +=
        fmt::format("col={},endColumn={},", problem.column, std::max(problem.column, problem.end_column - 1));
  std::string message = problem.message;
  for (const std::string& hint : problem.hints) message += "\n" + hint;
  return fmt::format("::{} {}title={}::{}\n", level, place, escaped(title, ":,"), escaped(message));
}

// A problem that has no place goes on the test's line.
Problem placed(Problem problem, const Test& test) {
  if (!problem.file.empty()) return problem;
  return {.message = problem.message, .hints = problem.hints, .file = test.file, .line = test.line};
}

}  // namespace

Result<std::string> github_annotations(const Report& report) {
  std::string errors;
  std::set<std::string> warnings;  // Many tests may meet one heal.
  for (const std::string& gap : report.gaps()) errors += annotation("error", "hag", {.message = gap});
  HAG_TRY(report.for_each([&](const Test& test) {
    if (test.status == Status::failed || test.status == Status::interrupted) {
      for (const Problem& problem : test.problems)
        errors += annotation("error", title_of(test), placed(problem, test));
    }
    for (const Attempt& attempt : test.attempts) {
      if (test.status == Status::flaky && !attempt.problems.empty())
        warnings.insert(annotation("warning", "flaky: " + title_of(test), placed(attempt.problems[0], test)));
      for (const Heal& heal : attempt.heals) {
        const Problem change{
            .message = fmt::format("{} → {}", heal.before, heal.after), .file = heal.file, .line = heal.line};
        warnings.insert(annotation("warning", "healed", placed(change, test)));
      }
    }
    return Result<void>();
  }));
  return fmt::format("{}{}", errors, fmt::join(warnings, ""));
}

}  // namespace hag::report
