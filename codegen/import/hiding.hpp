// Takes passwords and `<<name>>` placeholders out of a recording's texts, and puts variables in their place.
#pragma once

#include <functional>
#include <set>

#include "codegen/import/imported.hpp"

namespace hag::codegen {

using NameSource = std::function<std::string(std::string_view wanted)>;

// Finds the passwords that the flow types or opens, in addition to those given. In comments, messages and
// notes they become ***. `seen_entering` are steps that a run has shown to type into a password field.
Result<void> hide_values(Imported& imported, const std::vector<std::string>& passwords,
                         const NameSource& fresh_name,
                         const std::set<const ir::Statement*>& seen_entering = {});

}  // namespace hag::codegen
