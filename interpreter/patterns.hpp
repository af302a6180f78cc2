// Compiles a script's patterns, each of them once.
#pragma once

#include <hag/error.hpp>
#include <hag/locator.hpp>

namespace re2 {
class RE2;
}

namespace hag::interpreter {

// The result lasts as long as the calling thread. Errors are usage errors.
Result<const re2::RE2*> compile(const Pattern& pattern);

Result<bool> has_match(std::string_view text, const Pattern& pattern);

}  // namespace hag::interpreter
