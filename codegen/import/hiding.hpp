// Takes passwords and `<<name>>` placeholders out of a recording's texts, and puts variables in their place.
#pragma once

#include <functional>
#include <set>

#include "codegen/import/imported.hpp"
#include "runtime/core/verb_traits.hpp"

namespace hag::codegen {

using NameSource = std::function<std::string(std::string_view wanted)>;

// What is known of a recording's values, beyond the names of its fields.
struct KnownValues {
  std::vector<std::string> passwords;
  std::set<const ir::Statement*> entering_passwords;
  bool has_placeholders = false;  // Otherwise `<<name>>` is text like any other.
};

// Finds the passwords that the flow types or opens, in addition to those known. In comments, messages and
// notes they become ***.
Result<void> hide_values(Imported& imported, const NameSource& fresh_name, const KnownValues& known);

// What a step types, or answers a prompt with. Null for any other step.
template <class Step>
auto* entered_by(Step& act) {
  auto* text = operand_of(act, OperandRole::text);
  return text != nullptr ? text : operand_of(act, OperandRole::answer);
}

}  // namespace hag::codegen
