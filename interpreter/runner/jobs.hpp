// The units of a run: what a file holds to be run, and which of it is selected.
#pragma once

#include "interpreter/runner/runner.hpp"

namespace hag::interpreter {

// A file's top level, or one of its tests.
struct Job {
  const Program* program = nullptr;
  const grammar::Test* test = nullptr;
  Value row;
  TestCase about;
  std::optional<Duration> time_limit;
  int retries = 0;
  std::filesystem::path results_folder;
  std::shared_ptr<const Globals> globals;  // What it starts with.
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

// Whether the file surely begins with work in the browser, judging by the first few calls.
bool plainly_uses_browser(const Program& program);

// One for each test and row of the file whose top level is `top`, each under a name of its own.
Result<std::vector<Job>> tests_of(const Job& top, Evaluator& evaluator, const Redactor& redactor);

// The reason, if the test begins with a `skip` that gives one in plain text. It then needs no set-up.
const std::string* standing_skip(const Job& job);

// Leaves the shard aside.
bool is_selected(const TestCase& test, const Selection& selection);

}  // namespace hag::interpreter
