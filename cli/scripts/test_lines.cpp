#include "cli/scripts/test_lines.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

namespace hag::cli {
namespace {

std::filesystem::path identity_of(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(file, ignored), ignored);
}

Result<int> first_line_of_test(const interpreter::Module& script, int line) {
  const grammar::Source& source = script.source();
  for (const grammar::Statement& statement : script.script.statements) {
    const int first = source.position(statement.span.begin).line;
    if (statement.as<grammar::Test>() != nullptr && first <= line &&
        line <= source.position(statement.span.end).line)
      return first;
  }
  return usage_error(fmt::format("line {} of {} is in no test", line, source.name()),
                     {"--list names the tests and their lines"});
}

}  // namespace

TestLines::TestLines(std::vector<std::string>& paths) {
  // An error's place has a column too, and a line of --list ends in a colon.
  static const RE2 with_line(R"((?s)(.+?):(\d{1,9})(?::\d*)?)");
  Arguments whole;
  for (std::string& path : paths) {
    std::error_code ignored;
    std::string file;
    if (int line = 0;
        !std::filesystem::exists(path, ignored) && RE2::FullMatch(path, with_line, &file, &line)) {
      given_[identity_of(file)].insert(line);
      path = file;
    } else {
      whole.positional.push_back(path);
    }
  }
  if (given_.empty()) return;
  interpreter::Diagnostics reported_later;
  for (const std::filesystem::path& file : script_files(whole, reported_later))
    given_.erase(identity_of(file));
}

Result<void> TestLines::find_tests(const std::vector<Batch>& batches) {
  if (given_.empty()) return {};
  for (const Batch& batch : batches) {
    for (const interpreter::Program& program : batch.programs) {
      const std::string& name = program.main().source().name();
      const auto lines = given_.find(identity_of(name));
      if (lines == given_.end()) continue;
      for (const int line : lines->second)
        first_lines_[name].insert(HAG_TRY(first_line_of_test(program.main(), line)));
    }
  }
  return {};
}

bool TestLines::admits(const interpreter::TestCase& test) const {
  const auto lines = first_lines_.find(test.file);
  return lines == first_lines_.end() || lines->second.contains(test.line);
}

}  // namespace hag::cli
