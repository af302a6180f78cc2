#include "cli/suite/last_failed.hpp"

#include <fmt/format.h>

#include <fstream>

namespace hag::cli {
namespace {

constexpr std::string_view marks_folder = "hag-results/.failed";

std::filesystem::path mark_of(const interpreter::TestCase& test, const std::string& name) {
  std::error_code ignored;
  const std::string script =
      interpreter::with_project(std::filesystem::proximate(test.file, ignored), test.project);
  return fmt::format("{}/{:016x}", marks_folder, std::hash<std::string>()(script + '\n' + name));
}

}  // namespace

// In a folder that cannot be written, nothing is remembered.
void FailureMemory::on_verdict(int /*lane*/, const interpreter::Verdict& verdict) {
  using enum interpreter::Verdict::Status;
  const interpreter::TestCase& test = verdict.test;
  std::error_code ignored;
  if (!test.is_set_up && verdict.status != not_run) remove(mark_of(test, ""), ignored);
  if (verdict.status == passed || verdict.status == flaky || verdict.status == skipped) {
    remove(mark_of(test, test.name), ignored);
  } else {
    std::filesystem::create_directories(marks_folder, ignored);
    const std::ofstream mark(mark_of(test, test.is_set_up ? "" : test.name));
  }
}

bool failed_last_time(const interpreter::TestCase& test) {
  std::error_code ignored;
  return exists(mark_of(test, test.name), ignored) || exists(mark_of(test, ""), ignored);
}

}  // namespace hag::cli
