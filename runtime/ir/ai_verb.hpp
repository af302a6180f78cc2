// The four kinds of AI step.
#pragma once

#include <optional>
#include <string_view>

namespace hag::ir {

enum class AiVerb { ai, perform, extract, ask };

// As a script spells it.
std::string_view name_of(AiVerb verb);
std::optional<AiVerb> ai_verb_named(std::string_view name);

}  // namespace hag::ir
