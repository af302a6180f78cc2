#include "cli/suite/listing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "interpreter/runner/progress.hpp"
#include "interpreter/runner/runner.hpp"

namespace hag::cli {

void Listing::on_plan(const interpreter::Plan& plan) {
  for (const interpreter::TestCase& test : plan.tests) {
    if (test.repeat > 1 || !written_) continue;
    std::string line =
        test.name.empty() ? test.file : fmt::format("{}:{}: {}", test.file, test.line, test.name);
    line = interpreter::with_project(std::move(line), test.project);
    for (const std::string& tag : test.tags) line += " @" + tag;
    std::ranges::replace(line, '\n', ' ');
    written_ = interpreter::write_output_line(grammar::printable(line), interruption_);
    ++count_;
  }
}

void Listing::on_verdict(int /*lane*/, const interpreter::Verdict& verdict) {
  for (const grammar::Diagnostic& problem : verdict.problems)
    interpreter::write_error_output(grammar::render(problem, interpreter::wants_colour()) + "\n");
}

Result<size_t> Listing::outcome() const {
  return written_.map([&] { return count_; });
}

}  // namespace hag::cli
