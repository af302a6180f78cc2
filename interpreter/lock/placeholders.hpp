// Takes the values of variables and secrets out of what a lock keeps, and puts them back.
#pragma once

#include <hag/secrets.hpp>
#include <hag/value.hpp>
#include <optional>
#include <string>
#include <vector>

namespace hag::interpreter {

using Variables = std::vector<std::pair<std::string, Value>>;

// `variables`, and then each secret that has a name.
Variables with_secrets(Variables variables, const Secrets& secrets);

// What the page should expect to differ in other runs.
std::vector<std::string> texts_that_vary(const Variables& variables);

// The values as a key holds them, with {{name}} for a secret. Nothing if one was computed from a secret.
std::optional<std::string> values_key(const Variables& values, const Secrets& secrets);

// The locator's source with ${name} for each variable's value. Nothing if that would leave out one of
// `needed`, or show a secret.
std::optional<std::string> locator_source(const Locator& locator, const Variables& variables,
                                          const std::vector<std::string>& needed, const Secrets& secrets);

}  // namespace hag::interpreter
