// In other languages, a change to a loop's item or to an argument reaches the original. Here it is a copy.
#include <fmt/format.h>

#include <algorithm>

#include "interpreter/check/warnings/rules.hpp"

namespace hag::interpreter {
namespace {

bool encloses(grammar::Span outer, std::uint32_t offset) {
  return outer.begin <= offset && offset < outer.end;
}

void check_copy(Findings& findings, const std::string& name, const grammar::Block& block, const char* hint) {
  std::vector<grammar::Span> changes;
  std::vector<grammar::Span> loops;
  std::optional<std::uint32_t> last_read;
  const auto note_statement = [&](const grammar::Statement& statement) {
    if (statement.as<grammar::For>() || statement.as<grammar::While>() || statement.as<grammar::Retry>())
      loops.push_back(statement.span);
    const auto* change = statement.as<grammar::Assignment>();
    if (change == nullptr || !change->part || change->name.text != name) return true;
    changes.push_back(change->part->span);
    return false;
  };
  const auto note_read = [&](const grammar::Expression& part) {
    const auto* variable = part.as<grammar::Variable>();
    if (variable != nullptr && variable->name == name)
      last_read = std::max(last_read.value_or(0), part.span.begin);
    return true;
  };
  for (const grammar::Statement& statement : block.statements)
    grammar::walk(statement, {.statement = note_statement, .expression = note_read});
  if (changes.empty()) return;
  // In a loop, what stands before the change comes after it too.
  const grammar::Span last = changes.back();
  const auto around =
      std::ranges::find_if(loops, [&](grammar::Span loop) { return encloses(loop, last.begin); });
  if (last_read && *last_read >= (around != loops.end() ? around->begin : last.begin)) return;
  findings.add("lost-change", last,
               fmt::format("this changes only `{}`, a copy that nothing then uses", name), hint);
}

}  // namespace

void warn_of_changes(Findings& findings) {
  constexpr const char* for_item =
      "change the list itself, as in `rows[i].name = …`, or make a new one with `map`";
  const auto in_statement = [&](const grammar::Statement& statement) {
    if (const auto* loop = statement.as<grammar::For>())
      check_copy(findings, loop->name.text, loop->block, for_item);
    if (const auto* function = statement.as<grammar::Function>()) {
      for (const grammar::TypeField& parameter : function->parameters)
        check_copy(findings, parameter.name.text, function->block, "`return` it, and assign the result");
    }
    return true;
  };
  const auto in_expression = [&](const grammar::Expression& part) {
    if (const auto* loop = part.as<grammar::ParallelFor>())
      check_copy(findings, loop->name.text, loop->block, "`return` it; the loop gives the list of them");
    return true;
  };
  findings.walk({.statement = in_statement, .expression = in_expression});
}

}  // namespace hag::interpreter
