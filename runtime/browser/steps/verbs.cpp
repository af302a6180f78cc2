#include "runtime/browser/steps/verbs.hpp"

#include <algorithm>

namespace hag::browser {
namespace {

std::vector<Verb> define_verbs() {
  std::vector<Verb> table;
  for (const auto define : {navigation_verbs, mouse_verbs, keyboard_verbs, form_verbs, scroll_verbs,
                            tab_verbs, capture_verbs, session_verbs}) {
    std::ranges::move(define(), std::back_inserter(table));
  }
  return table;
}

}  // namespace

std::span<const Verb> verbs() {
  static const std::vector<Verb> table = define_verbs();
  return table;
}

const Verb* find_verb(std::string_view name) {
  const auto found = std::ranges::find(verbs(), name, &Verb::name);
  return found != verbs().end() ? &*found : nullptr;
}

}  // namespace hag::browser
