// Reads fingerprints as they are stored: with ${name} for a variable's value, and "${}" for a "${" of the
// page's.
#pragma once

#include <functional>
#include <hag/value.hpp>
#include <optional>
#include <string>

namespace hag {

using TextRewrite = std::function<std::optional<std::string>(const std::string&)>;

// Rewrites every text but the role, and leaves out each that `rewrite` gives nothing for.
Value rewrite_fingerprint(const Value& fingerprint, const TextRewrite& rewrite);

// Puts in the variables' values. A text that names any other variable is left out.
Value fill_fingerprint(const Value& stored, const Value::Object& variables);

}  // namespace hag
