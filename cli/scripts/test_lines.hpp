// hag run FILE:LINE, which runs the test that has that line.
#pragma once

#include <map>
#include <set>

#include "cli/scripts/scripts.hpp"

namespace hag::cli {

class TestLines {
 public:
  // Takes each ":LINE" off its path. A file that is also named whole, or through a folder, keeps all tests.
  explicit TestLines(std::vector<std::string>& paths);

  // Fails for a line that is in no test.
  Result<void> find_tests(const std::vector<Batch>& batches);
  bool admits(const interpreter::TestCase& test) const;

 private:
  std::map<std::filesystem::path, std::set<int>> given_;
  std::map<std::string, std::set<int>> first_lines_;  // Of the tests, by the names of their files.
};

}  // namespace hag::cli
