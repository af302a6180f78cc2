// Gives a pattern one meaning in RE2, which the interpreter uses, and in JavaScript, which pages use.
#pragma once

#include <hag/error.hpp>
#include <hag/locator.hpp>
#include <string>

namespace hag {

struct PatternSources {
  std::string re2;         // With the flags in it.
  std::string javascript;  // For a RegExp with the `u` flag.
};

// A usage error for syntax that only one of them has, or that they read differently. RE2 finds the other
// mistakes.
Result<PatternSources> translate(const Pattern& pattern);

// As `translate` gives it, or else as it is: C++ programs and schemas may use all of RE2's syntax.
std::string re2_source(const Pattern& pattern);

}  // namespace hag
