#include "runtime/core/json.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace hag {
namespace {

// Whether `text` has, at `at`, the escape of a surrogate whose second digit is among `digits`.
bool is_surrogate_escape(std::string_view text, size_t at, std::string_view digits) {
  return at + 6 <= text.size() && text.substr(at, 2) == "\\u" && (text[at + 2] | ' ') == 'd' &&
         digits.find(text[at + 3]) != std::string_view::npos;
}

// JavaScript strings may hold half a pair, for which the parser would refuse the whole text.
std::string without_lone_surrogates(std::string_view text) {
  constexpr std::string_view high = "89abAB";
  constexpr std::string_view low = "cdefCDEF";
  std::string mended(text);
  for (size_t at = text.find('\\'); at != std::string_view::npos; at = text.find('\\', at + 2)) {
    if (is_surrogate_escape(text, at, high) && is_surrogate_escape(text, at + 6, low)) {
      at += 6;
    } else if (is_surrogate_escape(text, at, high) || is_surrogate_escape(text, at, low)) {
      mended.replace(at + 2, 4, "fffd");
    }
  }
  return mended;
}

// Copying or converting a tree recurses, so depth is limited before one is built.
bool nests_too_deeply(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') in_string = !in_string;
    if (in_string) {
      if (c == '\\') ++at;
    } else if (c == '[' || c == '{') {
      if (++depth > max_json_depth) return true;
    } else if (c == ']' || c == '}') {
      --depth;
    }
  }
  return false;
}

Json number_to_json(double number) {
  constexpr double exact_integers = 9007199254740992.0;
  if (std::abs(number) <= exact_integers && std::trunc(number) == number) {
    return static_cast<std::int64_t>(number);
  }
  return number;
}

}  // namespace

Result<Json> parse_json(std::string_view text, bool allow_comments) {
  if (nests_too_deeply(text)) return failure(fmt::format("JSON is nested more than {} deep", max_json_depth));
  try {
    return Json::parse(without_lone_surrogates(text), nullptr, true, allow_comments);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    return failure(std::string(what.substr(what.find("] ") + 2)));
  }
}

std::string dump_json(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Result<Value> parse_value(std::string_view text, bool allow_comments) {
  return to_value(HAG_TRY(parse_json(text, allow_comments)));
}

std::string dump_value(const Value& value, int indent) {
  return dump_json(to_json(value), indent);
}

Value to_value(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (json.is_array()) {
    Value::List list;
    list.reserve(json.size());
    for (const Json& item : json) list.push_back(to_value(item));
    return list;
  }
  if (json.is_object()) {
    Value::Object object;
    for (const auto& [name, field] : json.get_ref<const Json::object_t&>()) {
      object.emplace_back(name, to_value(field));
    }
    return object;
  }
  return nullptr;
}

Json to_json(const Value& value) {
  switch (value.type()) {
    case Value::Type::null:
      return nullptr;
    case Value::Type::boolean:
      return value.as_boolean();
    case Value::Type::number:
      return number_to_json(value.as_number());
    case Value::Type::text:
      return value.as_text();
    case Value::Type::duration:
      return value.as_duration().count();
    case Value::Type::pattern:
      return to_string(Value(value.as_pattern()));
    case Value::Type::locator:
      return to_string(value.as_locator());
    case Value::Type::list: {
      Json list = Json::array();
      for (const Value& item : value.as_list()) list.push_back(to_json(item));
      return list;
    }
    case Value::Type::object: {
      Json::object_t object;
      for (const auto& [name, field] : value.as_object()) object.emplace_back(name, to_json(field));
      return object;
    }
  }
  return nullptr;
}

}  // namespace hag
