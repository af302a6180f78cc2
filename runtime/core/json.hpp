// JSON text and trees, and their conversion to and from Values.
#pragma once

#include <hag/error.hpp>
#include <hag/json.hpp>
#include <hag/value.hpp>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace hag {

using Json = nlohmann::ordered_json;

inline constexpr int max_json_depth = 500;

// Accepts a byte-order mark, and turns half a surrogate pair into U+FFFD. A failure gives line and column.
Result<Json> parse_json(std::string_view text, bool allow_comments = false);

// Never throws: bytes that are not UTF-8 become U+FFFD. A negative indent gives one line.
std::string dump_json(const Json& json, int indent = -1);

Value to_value(const Json& json);

// Durations become milliseconds, and patterns and locators their source text. Secrets are not masked.
Json to_json(const Value& value);

}  // namespace hag
