#include "interpreter/report/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace hag::report {
namespace {

constexpr std::array<std::string_view, 6> status_names = {"passed",  "flaky",       "failed",
                                                          "skipped", "interrupted", "not_run"};

}  // namespace

std::string_view name_of(Status status) {
  return status_names.at(static_cast<size_t>(status));
}

std::optional<Status> status_named(std::string_view name) {
  const auto* found = std::ranges::find(status_names, name);
  if (found == status_names.end()) return std::nullopt;
  return static_cast<Status>(found - status_names.begin());
}

std::string title_of(const Test& test) {
  const std::string name = test.is_set_up      ? test.file + " (top level)"
                           : test.name.empty() ? test.file
                                               : test.name;
  return test.repeat > 0 ? fmt::format("{} (repeat {})", name, test.repeat) : name;
}

Problem problem_from(const grammar::Diagnostic& diagnostic) {
  Problem problem{
      .message = diagnostic.message, .hints = diagnostic.hints, .text = grammar::render(diagnostic)};
  if (const grammar::Source* source = diagnostic.source.get()) {
    const auto [line, column] = source->position(diagnostic.span.begin);
    problem.file = source->name();
    problem.line = line;
    problem.column = column;
    problem.end_column =
        std::max(column, source->position(std::min(diagnostic.span.end, source->line(line).end)).column);
  }
  return problem;
}

}  // namespace hag::report
