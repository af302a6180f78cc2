// Locators as the page script sees them; runtime/injected/locate/locator.ts has the same shape.
#pragma once

#include <hag/value.hpp>
#include <string>
#include <string_view>

namespace hag {

std::string_view name_of(Locator::Kind kind);

// Whether the locator, or any that it is made of, is of that kind.
bool has_part(const Locator& locator, Locator::Kind kind);

// The element that a snapshot marks with `reference`, such as "e12".
Locator referenced(std::string reference);

Value to_wire(const Locator& locator);

// Trusts `wire` to have come from to_wire or the page script.
Locator locator_from_wire(const Value& wire);

}  // namespace hag
