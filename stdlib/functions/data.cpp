// Built-in functions on objects, JSON, Base64 and the types of values.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "runtime/core/json.hpp"
#include "runtime/core/patterns.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/value_changes.hpp"
#include "stdlib/functions/encoding.hpp"
#include "stdlib/functions/functions.hpp"
#include "stdlib/values/operators.hpp"
#include "stdlib/values/values.hpp"

namespace hag::stdlib {

Result<Value> values(const Call& call) {
  Value::List items;
  for (const auto& field : call.arguments[0].as_object()) items.push_back(field.second);
  return items;
}

Result<Value> merge(const Call& call) {
  Value::Object changes = call.arguments[1].as_object();
  if (call.arguments[1].is_secret()) {
    for (auto& field : changes) field.second.mark_secret();
  }
  return with_fields(std::move(call.arguments[0]), std::move(changes));
}

Result<Value> to_object(const Call& call) {
  const Value::List& names = call.arguments[0].as_list();
  const Value::List& items = call.arguments[1].as_list();
  if (names.size() != items.size())
    return failure(fmt::format("there are {} names for {} values", names.size(), items.size()));
  Value object = Value::Object();
  for (size_t at = 0; at < names.size(); ++at) {
    if (!names[at].is(Value::Type::text)) return wrong_type("`to_object`", "names that are text", names[at]);
    if (const Value* earlier = object.find(names[at].as_text()); earlier != nullptr && *earlier != items[at])
      return failure(fmt::format("the name {} is given two values", describe(names[at])));
    Value::Object field;
    field.emplace_back(names[at].as_text(), items[at]);
    if (call.arguments[1].is_secret()) field.back().second.mark_secret();
    object = with_fields(std::move(object), std::move(field));
  }
  // A name cannot carry the mark.
  if (std::ranges::any_of(names, &Value::is_secret)) object.mark_secret();
  return object;
}

Result<Value> type_of(const Call& call) {
  constexpr std::array names = {"null",    "boolean", "number", "text",  "duration",
                                "pattern", "locator", "list",   "object"};
  return names.at(static_cast<size_t>(call.arguments[0].type()));
}

Result<Value> pattern(const Call& call) {
  const Pattern made{call.arguments[0].as_text(), call.arguments[1].text_or_empty()};
  if (made.flags.find_first_not_of("ims") != std::string::npos)
    return usage_error("a pattern's flags are i, m and s");
  // Its source would show wherever the pattern is described.
  if (call.arguments[0].is_secret()) return usage_error("`pattern` cannot take a secret");
  HAG_TRY(compile(made));
  return made;
}

Result<Value> by_playwright(const Call& call) {
  return playwright(call.arguments[0].as_locator());
}

Result<Value> parse_json(const Call& call) {
  const Value& text = call.arguments[0];
  Result<Value> value = parse_value(text.as_text());
  if (value) return value;
  return failure(fmt::format("cannot read JSON from {}{}", describe(text),
                             text.is_secret() ? "" : ": " + value.error().message));
}

Result<Value> to_json(const Call& call) {
  HAG_TRY(check_depth(call.arguments[0]));
  const int indent =
      call.arguments[1].is_null() ? -1 : HAG_TRY(whole_number(call.arguments[1], "the indent", 0, 16));
  std::string text = dump_value(call.arguments[0], indent);
  HAG_TRY(check_text_size(text.size()));
  return text;
}

Result<Value> base64_encode(const Call& call) {
  HAG_TRY(check_text_size(call.arguments[0].as_text().size() / 3 * 4));
  return to_base64(call.arguments[0].as_text());
}

Result<Value> base64_decode(const Call& call) {
  static const RE2 well_formed(R"((?:[\w+/-]{4})*(?:[\w+/-]{2}(?:==)?|[\w+/-]{3}=?)?)");
  std::string text = call.arguments[0].as_text();
  std::erase_if(text, [](char c) { return c == ' ' || c == '\r' || c == '\n'; });
  if (!RE2::FullMatch(text, well_formed))
    return failure(fmt::format("{} is not Base64", describe(call.arguments[0])));
  std::ranges::replace(text, '-', '+');
  std::ranges::replace(text, '_', '/');
  text.resize((text.size() + 3) / 4 * 4, '=');
  return as_decoded_text(from_base64(text), "base64_decode");
}

}  // namespace hag::stdlib
