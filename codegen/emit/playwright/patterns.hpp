// Patterns as TypeScript that means what they mean in hag.
#pragma once

#include <hag/locator.hpp>
#include <string>

namespace hag::codegen {

// Empty for one that hag cannot use.
std::string regexp_literal(const Pattern& pattern);

// An object with each of the patterns of `number`.
std::string number_patterns_literal();

}  // namespace hag::codegen
