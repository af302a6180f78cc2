#include "cli/serve/problem.hpp"

#include <algorithm>

namespace hag::cli::serve {
namespace {

// A script chooses its own message, of any length.
std::string within_reason(const std::string& text) {
  constexpr size_t longest = 2000;
  return text.size() > longest ? text.substr(0, longest) + "…" : text;
}

}  // namespace

Value problem_of(const grammar::Diagnostic& diagnostic) {
  constexpr size_t most_hints = 12;
  Value::Object fields = {{"message", within_reason(diagnostic.message)}};
  Value::List hints;
  for (const std::string& hint : diagnostic.hints) {
    if (hints.size() < most_hints) hints.emplace_back(within_reason(hint));
  }
  if (!hints.empty()) fields.emplace_back("hints", std::move(hints));
  if (diagnostic.source) {
    const auto [line, column] = diagnostic.source->position(diagnostic.span.begin);
    fields.insert(fields.end(), {{"line", line}, {"column", column}});
  }
  return fields;
}

Value problem_of(const Error& error) {
  return problem_of(grammar::Diagnostic{.message = error.message, .hints = error.hints});
}

Value with_kind(Value problem, ErrorKind kind) {
  problem.edit_object().emplace_back("kind", kind == ErrorKind::failure ? "failure"
                                             : kind == ErrorKind::usage ? "usage"
                                                                        : "unavailable");
  return problem;
}

Value limit_problem(std::string message) {
  return Value::Object{{"message", std::move(message)}, {"kind", "limit"}};
}

}  // namespace hag::cli::serve
