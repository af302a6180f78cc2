#include "runtime/ir/flow.hpp"

#include <algorithm>
#include <array>

#include "runtime/core/text.hpp"

namespace hag::ir {
namespace {

// These two serve a Statement and a const Statement.
void visit_flows(auto& statement, const auto& visit) {
  if (auto* choice = std::get_if<If>(&statement.form)) {
    for (auto& branch : choice->branches) visit(branch.flow);
  } else if (auto* block = std::get_if<Block>(&statement.form)) {
    visit(block->flow);
  } else if (auto* attempt = std::get_if<Try>(&statement.form)) {
    visit(attempt->flow);
    visit(attempt->handler);
    if (attempt->finally) visit(*attempt->finally);
  } else if (auto* function = std::get_if<Function>(&statement.form)) {
    visit(function->flow);
  }
}

void visit_terms(auto& statement, const auto& visit) {
  if (auto* act = std::get_if<Act>(&statement.form)) {
    for (auto& operand : act->operands) visit(operand);
    for (auto& field : act->with.fields) visit(field.value);
    for (auto& clues : act->clues) {
      for (auto& fallback : clues.fallbacks) visit(fallback);
    }
  } else if (auto* step = std::get_if<AiStep>(&statement.form)) {
    visit(step->instruction);
  } else if (auto* call = std::get_if<CallTerm>(&statement.form)) {
    for (auto& argument : call->arguments) visit(argument);
  } else if (auto* let = std::get_if<Let>(&statement.form)) {
    visit(let->value);
  } else if (auto* choice = std::get_if<If>(&statement.form)) {
    for (auto& branch : choice->branches) {
      if (branch.condition) visit(*branch.condition);
    }
  } else if (auto* block = std::get_if<Block>(&statement.form)) {
    visit(block->head);
    for (auto& field : block->settings.fields) visit(field.value);
  } else if (auto* jump = std::get_if<Jump>(&statement.form)) {
    visit(jump->value);
  }
}

void add_variables(const Term& term, std::set<std::string>& names) {
  if (const auto* variable = term.as<Variable>()) names.insert(variable->name);
  if (const auto* text = term.as<Interpolation>()) {
    for (const auto& piece : text->pieces) {
      if (const auto* variable = std::get_if<Variable>(&piece)) names.insert(variable->name);
    }
  }
  for_each_child(term, [&](const Term& child) { add_variables(child, names); });
}

void add_variables(const Flow& flow, std::set<std::string>& names) {
  for (const Statement& statement : flow) {
    for_each_term(statement, [&](const Term& term) { add_variables(term, names); });
    for_each_flow(statement, [&](const Flow& inner) { add_variables(inner, names); });
  }
}

}  // namespace

std::string_view name_of(Block::Kind kind) {
  static constexpr auto names =
      std::to_array<std::string_view>({"while", "for", "retry", "task", "test", "session", "context",
                                       "clean up", "download", "response", "after each", "after all"});
  return names.at(static_cast<size_t>(kind));
}

std::string opening_of(const AiStep& step) {
  return std::string(name_of(step.verb)) +
         (step.schema_file.empty() ? "" : " file " + quote(step.schema_file));
}

std::optional<AiStep> ai_step_opening_with(std::string_view opening) {
  const std::optional<AiVerb> verb = ai_verb_named(opening.substr(0, opening.find(' ')));
  if (!verb) return std::nullopt;
  AiStep step{*verb};
  if (const size_t quoted = opening.find('"'); quoted != std::string_view::npos) {
    for (size_t at = quoted + 1; at + 1 < opening.size(); ++at)
      step.schema_file += opening[opening[at] == '\\' ? ++at : at];
  }
  // Anything else that the text had would be lost.
  return opening_of(step) == opening ? std::optional(step) : std::nullopt;
}

Act act_of(const Step& step, const std::vector<Known>& known) {
  Act act{.verb = step.verb, .within = step.options.within};
  for (const Value& operand : step.operands) act.operands.push_back(term_of(operand, known));
  for (const auto& [name, value] : step.options.with) act.with.fields.push_back({name, term_of(value)});
  return act;
}

void for_each_flow(Statement& statement, const std::function<void(Flow&)>& visit) {
  visit_flows(statement, visit);
}

void for_each_flow(const Statement& statement, const std::function<void(const Flow&)>& visit) {
  visit_flows(statement, visit);
}

void for_each_term(Statement& statement, const std::function<void(Term&)>& visit) {
  visit_terms(statement, visit);
}

void for_each_term(const Statement& statement, const std::function<void(const Term&)>& visit) {
  visit_terms(statement, visit);
}

bool any_statement(const Flow& flow, const std::function<bool(const Statement&)>& holds) {
  return std::ranges::any_of(flow, [&](const Statement& statement) {
    bool found = holds(statement);
    for_each_flow(statement, [&](const Flow& inner) { found = found || any_statement(inner, holds); });
    return found;
  });
}

bool any_term(const Flow& flow, const std::function<bool(const Term&)>& holds) {
  return any_statement(flow, [&](const Statement& statement) {
    bool found = false;
    for_each_term(statement, [&](const Term& term) { found = found || has_part(term, holds); });
    return found;
  });
}

std::set<std::string> variables_in(const Flow& flow) {
  std::set<std::string> names;
  add_variables(flow, names);
  return names;
}

}  // namespace hag::ir
