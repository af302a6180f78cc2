// Values from and to JSON text.
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>
#include <string>
#include <string_view>

namespace hag {

// Accepts a byte-order mark. A failure gives line and column.
Result<Value> parse_value(std::string_view text, bool allow_comments = false);

// A negative indent gives one line. Secrets are not masked.
std::string dump_value(const Value& value, int indent = -1);

}  // namespace hag
