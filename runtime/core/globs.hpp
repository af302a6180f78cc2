// Picks out URLs by a part, a glob such as "**/api/*.json", or a pattern.
#pragma once

#include <hag/locator.hpp>
#include <optional>
#include <string_view>

namespace hag {

// What the text matches in a URL as a glob. Nothing if it has neither `*` nor `{a,b}`.
std::optional<Pattern> glob_pattern(std::string_view text);

bool url_matches(std::string_view url, const Text& wanted);

}  // namespace hag
