// A script's functions on text; see docs/reference/functions.md. <hag/builtins.hpp> has all the others.
#pragma once

#include <hag/error.hpp>
#include <hag/locator.hpp>
#include <string>
#include <string_view>

namespace hag {

// The one number in a text such as "$1,299.50" or "1.299,50 €".
Result<double> number(std::string_view text);

// The first group of the first match, or the whole match if there is no group.
Result<std::string> capture(std::string_view text, const Pattern& pattern);

// With every match replaced. $1 to $9 stand for a pattern's groups.
Result<std::string> replace(std::string_view text, const Text& old, std::string_view replacement);

std::string trim(std::string_view text);
std::string lower(std::string_view text);
std::string url_encode(std::string_view text);

}  // namespace hag
