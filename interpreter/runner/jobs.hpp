// The units of a run: what a file holds to be run, and which of it is selected.
#pragma once

#include "interpreter/runner/runner.hpp"

namespace hag::interpreter {

// A file's top level, one of its tests, or the clean-up after them.
struct Job {
  const Program* program = nullptr;
  const grammar::Test* test = nullptr;
  Value row;
  TestCase about;
  std::optional<Duration> time_limit;
  int retries = 0;
  std::filesystem::path results_folder;
  std::shared_ptr<const Globals> globals;      // What it starts with.
  std::shared_ptr<const Leftovers> leftovers;  // Only for the clean-up.
};

enum class FileKind {
  library,         // Declares things for other files, and has nothing to run.
  script,          // Has no tests, and so is one.
  plain_tests,     // Their names and options are literals.
  computed_tests,  // Only running the top level tells which there are.
};

FileKind kind_of(const Program& program);
size_t count_test_declarations(const Program& program);
bool has_top_level_code(const Program& program);
bool has_tests_in_order(const Program& program);
std::vector<const grammar::Statement*> hooks_of(const Program& program, grammar::Hook::When when);

// Whether the file surely begins with work in the browser, judging by the first few calls.
bool plainly_uses_browser(const Program& program);

// One for each test and row of the file whose top level is `top`, each under a name of its own.
Result<std::vector<Job>> tests_of(const Job& top, Evaluator& evaluator, const Redactor& redactor);

// The reason, if the test begins with a `skip` that gives one in plain text. It then needs no set-up.
const std::string* standing_skip(const Job& job);

// Leaves the shard aside. Tests in order need those before them, unless a filter rules those out.
std::vector<Job> selected_of(std::vector<Job> tests, const Selection& selection);

}  // namespace hag::interpreter
