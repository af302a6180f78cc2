#include "runtime/ir/ai_verb.hpp"

#include <algorithm>
#include <array>

namespace hag::ir {
namespace {

constexpr auto ai_verb_names = std::to_array<std::string_view>({"ai", "perform", "extract", "ask"});

}  // namespace

std::string_view name_of(AiVerb verb) {
  return ai_verb_names.at(static_cast<size_t>(verb));
}

std::optional<AiVerb> ai_verb_named(std::string_view name) {
  const auto* found = std::ranges::find(ai_verb_names, name);
  if (found == ai_verb_names.end()) return std::nullopt;
  return static_cast<AiVerb>(found - ai_verb_names.begin());
}

}  // namespace hag::ir
