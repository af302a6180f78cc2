// Locators as the page script sees them; runtime/injected/locate/locator.ts has the same shape.
#pragma once

#include <hag/value.hpp>
#include <string>
#include <string_view>

namespace hag {

std::string_view name_of(Locator::Kind kind);

// Whether the locator, or any that it is made of, is of that kind.
bool has_part(const Locator& locator, Locator::Kind kind);

// Whether it keeps some of the matches of its first part, by what each of them holds or is.
bool is_filter(Locator::Kind kind);

// Whether it has `being`, or a filter with `not`. A fingerprint knows neither.
bool goes_by_lack_or_state(const Locator& locator);
// The same, or `having` or `column`. An element that looks like the last one may break the rule.
bool picks_by_rule(const Locator& locator);

// The element that a snapshot marks with `reference`, such as "e12".
Locator referenced(std::string reference);

Value to_wire(const Locator& locator);

// Trusts `wire` to have come from to_wire or the page script.
Locator locator_from_wire(const Value& wire);

}  // namespace hag
