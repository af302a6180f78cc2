// Patterns and globs as TypeScript that means what they mean in hag.
#pragma once

#include <hag/locator.hpp>
#include <optional>
#include <string>

namespace hag::codegen {

// Empty for one that hag cannot use.
std::string regexp_literal(const Pattern& pattern);

// For a text that is a glob: what matches the URLs that it does. `flags` are the pattern's.
std::optional<std::string> glob_literal(const std::string& text, const std::string& flags);

// An object with each of the patterns of `number`.
std::string number_patterns_literal();

}  // namespace hag::codegen
