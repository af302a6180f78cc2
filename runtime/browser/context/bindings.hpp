// Hands a script's values to its JavaScript.
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>
#include <string>

namespace hag::browser {

Result<void> check_variable_name(const std::string& name);

// Whether the value is a locator, or has one at any depth.
bool holds_locator(const Value& value);

// A `let` whose value is a literal, so that no text in it can run.
std::string declaration_of(const std::string& name, const Value& value);

}  // namespace hag::browser
