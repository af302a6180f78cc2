#include "codegen/emit/typed/recorded_checks.hpp"

#include <algorithm>

#include "codegen/emit/typed/outline.hpp"
#include "runtime/browser/steps/verbs.hpp"

namespace hag::codegen {
namespace {

using namespace ir;

bool has_no_name(const Term& term) {
  const auto* locator = term.as<LocatorTerm>();
  return locator != nullptr && is_nameless(*locator);
}

// The name that a field is sent under says as much as its label.
bool gives_no_name(const Term& term) {
  const auto selects_by_name = [](const Term& part) {
    const auto* text = part.as<Value>();
    return text != nullptr && text->text_or_empty().find("[name=") != std::string::npos;
  };
  return has_no_name(term) && !has_part(term, selects_by_name);
}

void add_option(Act& act, const std::string& name, const Value& value) {
  if (option_of(act.with, name) == nullptr) act.with.fields.push_back({name, term_of(value)});
}

void hold_to_sentence(Act& act) {
  const auto may_stray = [](const Clues& clues) { return std::ranges::any_of(clues.fallbacks, has_no_name); };
  if (act.sentence.empty() ||
      (std::ranges::none_of(act.operands, has_no_name) && std::ranges::none_of(act.clues, may_stray)))
    return;
  add_option(act, "said", act.sentence);
  act.sentence.clear();
}

void add_checks(Flow& flow) {
  for (Statement& statement : flow) {
    for_each_flow(statement, [](Flow& inner) { add_checks(inner); });
    auto* act = std::get_if<Act>(&statement.form);
    if (act == nullptr || browser::find_verb(act->verb) == nullptr) continue;
    hold_to_recorded_name(*act);
    hold_to_sentence(*act);
  }
}

}  // namespace

bool is_nameless(const LocatorTerm& locator) {
  using enum Locator::Kind;
  if (!locator.parts.empty()) return is_nameless(locator.parts[0]);
  return locator.kind == xpath || locator.kind == css || locator.kind == testid;
}

void hold_to_recorded_name(Act& act) {
  for (size_t at = 0; at < std::min(act.clues.size(), act.operands.size()); ++at) {
    std::vector<Term>& fallbacks = act.clues[at].fallbacks;
    const bool lacks_name = gives_no_name(act.operands[at]);
    // Only one fallback is written, and a name is worth more than a second selector.
    if (lacks_name) std::ranges::stable_sort(fallbacks, {}, gives_no_name);
    if (!fallbacks.empty() && (lacks_name ? !gives_no_name(fallbacks[0]) : has_no_name(fallbacks[0])))
      add_option(act, "recorded", true);
  }
}

Recording with_checks_in_steps(Recording recording) {
  add_checks(recording.flow);
  return recording;
}

Term with_fallback(const Act& act, size_t at) {
  const Term& operand = act.operands[at];
  if (at >= act.clues.size() || act.clues[at].fallbacks.empty() || !act.clues[at].fingerprint.is_null())
    return operand;
  const auto* first = operand.as<LocatorTerm>();
  const auto* second = act.clues[at].fallbacks[0].as<LocatorTerm>();
  if (first == nullptr || second == nullptr) return operand;
  return {LocatorTerm{.kind = Locator::Kind::either, .parts = {*first, *second}}};
}

}  // namespace hag::codegen
