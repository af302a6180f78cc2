#include "interpreter/report/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace hag::report {
namespace {

constexpr size_t longest_problem = 20'000;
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
  const std::string name = test.is_set_up ? test.file + " " + (test.name.empty() ? "(top level)" : test.name)
                           : test.name.empty() ? test.file
                                               : test.name;
  return interpreter::with_project(test.repeat > 0 ? fmt::format("{} (repeat {})", name, test.repeat) : name,
                                   test.project);
}

std::string of_projects(const std::vector<std::string>& projects) {
  return projects.empty() ? "" : fmt::format(" of {}", fmt::join(projects, ", "));
}

std::string shortened(std::string text, size_t bytes) {
  if (text.size() <= bytes) return text;
  const auto whole_character = [&](size_t at) {
    while (at > 0 && (static_cast<unsigned char>(text[at]) & 0xc0) == 0x80) --at;
    return at;
  };
  const size_t head = whole_character(bytes * 3 / 4);
  const size_t tail = whole_character(text.size() - bytes / 4);
  return fmt::format("{} … ({} bytes left out) … {}", text.substr(0, head), tail - head, text.substr(tail));
}

Problem problem_from(const grammar::Diagnostic& diagnostic) {
  Problem problem{.message = shortened(diagnostic.message, longest_problem),
                  .text = shortened(grammar::render(diagnostic), longest_problem)};
  for (const std::string& hint : diagnostic.hints) problem.hints.push_back(shortened(hint, longest_problem));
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
