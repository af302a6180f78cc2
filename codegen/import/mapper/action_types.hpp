// A state map's names for hag's verbs.
#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace hag::codegen::mapper {

// A verb and its `action_type`, where the two differ.
inline constexpr std::array renamed_verbs = {
    std::pair<std::string_view, std::string_view>{"open", "navigate"}};

constexpr std::string_view action_type_of(std::string_view verb) {
  for (const auto& [ours, theirs] : renamed_verbs) {
    if (ours == verb) return theirs;
  }
  return verb;
}

constexpr std::string_view verb_for(std::string_view action_type) {
  for (const auto& [ours, theirs] : renamed_verbs) {
    if (theirs == action_type) return ours;
  }
  return action_type;
}

}  // namespace hag::codegen::mapper
