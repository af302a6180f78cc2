#include "runtime/browser/steps/verbs.hpp"

#include <algorithm>
#include <unordered_map>

namespace hag::browser {
namespace {

std::vector<Verb> define_verbs() {
  std::vector<Verb> table;
  for (const auto define : {navigation_verbs, mouse_verbs, keyboard_verbs, form_verbs, scroll_verbs,
                            tab_verbs, capture_verbs, session_verbs}) {
    std::ranges::move(define(), std::back_inserter(table));
  }
  // What a recording knew of a step's element, which Search holds it to.
  for (Verb& verb : table) {
    if (std::ranges::count(verb.operands, Accepts::locator, &Operand::accepts) == 0) continue;
    verb.options.push_back({"said", Accepts::text});
    verb.options.push_back({"recorded", Accepts::boolean});
  }
  return table;
}

}  // namespace

std::span<const Verb> verbs() {
  static const std::vector<Verb> table = define_verbs();
  return table;
}

const Verb* find_verb(std::string_view name) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, const Verb*> index;
    for (const Verb& verb : verbs()) index.emplace(verb.name, &verb);
    return index;
  }();
  const auto found = by_name.find(name);
  return found != by_name.end() ? found->second : nullptr;
}

}  // namespace hag::browser

namespace hag {

bool has_trait(std::string_view verb, Trait any_of) {
  static const std::unordered_map<std::string_view, Trait> of_scripts = {
      {"expect", Trait::checks | Trait::asserts | Trait::lockable},
      {"wait until", Trait::checks | Trait::lockable},
      {"print", Trait::prints},
      {"output", Trait::outputs},
      {"fail", Trait::fails | Trait::lockable},
      {"skip", Trait::skips},
  };
  if (const browser::Verb* on_page = browser::find_verb(verb)) return overlap(on_page->traits, any_of);
  const auto found = of_scripts.find(verb);
  return found != of_scripts.end() && overlap(found->second, any_of);
}

std::optional<size_t> operand_index(std::string_view verb, OperandRole role) {
  const browser::Verb* defined = browser::find_verb(verb);
  if (defined == nullptr) return std::nullopt;
  const auto found = std::ranges::find(defined->operands, role, &browser::Operand::role);
  if (found == defined->operands.end()) return std::nullopt;
  return found - defined->operands.begin();
}

}  // namespace hag
