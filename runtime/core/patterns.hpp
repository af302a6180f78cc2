// Compiles and matches patterns, alike for scripts and for generated programs.
#pragma once

#include <functional>
#include <hag/error.hpp>
#include <hag/locator.hpp>
#include <memory>
#include <span>

namespace re2 {
class RE2;
}

namespace hag {

// Remembers recent patterns, so a loop compiles each once. Errors are usage errors.
Result<std::shared_ptr<const re2::RE2>> compile(const Pattern& pattern);

Result<bool> has_match(std::string_view text, const Pattern& pattern);

// The whole match, then each group.
using Groups = std::span<const std::string_view>;

// Calls `visit(text before the match, groups)` for each match, and gives the text after the last.
Result<std::string_view> for_each_match(std::string_view text, const Text& wanted,
                                        const std::function<Result<void>(std::string_view, Groups)>& visit);

// `replacement`, with $1 to $9 standing for those of the groups that exist.
std::string with_groups(std::string_view replacement, Groups groups);

}  // namespace hag
