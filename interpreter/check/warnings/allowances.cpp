#include "interpreter/check/warnings/allowances.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "grammar/walk.hpp"

namespace hag::interpreter {

Allowances::Allowances(const grammar::Script& script) : source_(*script.source) {
  static const RE2 opening(R"(#\s*allow:)");
  static const RE2 listed(R"(\s*([a-z-]+),?)");
  const std::string& text = source_.text();
  for (const grammar::Span comment : script.comments) {
    re2::StringPiece rest(source_.slice(comment).data(), comment.end - comment.begin);
    if (!RE2::Consume(&rest, opening)) continue;
    if (extents_.empty()) list_statements(script);
    const int line = source_.position(comment.begin).line;
    const bool stands_alone = text.find_first_not_of(" \t", source_.line(line).begin) == comment.begin;
    const size_t neighbour = stands_alone
                                 ? std::min(text.find_first_not_of(" \t\r\n", comment.end), text.size())
                                 : text.find_last_not_of(" \t", comment.begin - 1);
    const size_t statement = statement_at(static_cast<std::uint32_t>(neighbour));
    for (std::string name; RE2::Consume(&rest, listed, &name);) {
      by_line_.emplace(stands_alone ? line + 1 : line, name);
      if (statement != 0) by_statement_.emplace(statement, name);
    }
  }
}

bool Allowances::covers(const grammar::Warning& warning) const {
  const std::string name(warning.name);
  return !by_line_.empty() && (by_line_.contains({source_.position(warning.span.begin).line, name}) ||
                               by_statement_.contains({statement_at(warning.span.begin), name}));
}

void Allowances::list_statements(const grammar::Script& script) {
  extents_.push_back({{0, static_cast<std::uint32_t>(source_.text().size())}, 0});
  const auto add = [&](const grammar::Statement& statement) {
    extents_.push_back({statement.span, statement_at(statement.span.begin)});
    return true;
  };
  for (const grammar::Statement& statement : script.statements) grammar::walk(statement, {.statement = add});
}

// The innermost one, or 0.
size_t Allowances::statement_at(std::uint32_t offset) const {
  const auto next =
      std::ranges::upper_bound(extents_, offset, {}, [](const Extent& one) { return one.span.begin; });
  auto index = static_cast<size_t>(next - extents_.begin()) - 1;
  while (index != 0 && extents_[index].span.end <= offset) index = extents_[index].outer;
  return index;
}

}  // namespace hag::interpreter
