// Translates the simplest JavaScript expressions, where hag's operators are sure to mean the same.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "runtime/ir/term.hpp"

namespace hag::codegen::selenium {

enum class Type { text, number, boolean, unknown };

struct Typed {
  ir::Term term;
  Type type = Type::unknown;
};

// Gives what `${name}` stands for, or that field of it if `field` is not empty.
using Lookup = std::function<std::optional<Typed>(const std::string& name, const std::string& field)>;

// Nothing if it has to stay JavaScript.
std::optional<Typed> translate(const std::string& code, const Lookup& lookup);

}  // namespace hag::codegen::selenium
