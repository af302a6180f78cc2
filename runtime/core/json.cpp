#include "runtime/core/json.hpp"

#include <fmt/format.h>

#include <re2/re2.h>
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <unordered_map>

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

// Before a tree is built: copying one recurses, and an item takes thirty times the text of `0,`.
Result<void> check_json_size(std::string_view text) {
  constexpr size_t max_items = 10'000'000;
  int depth = 0;
  size_t items = 0;
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') in_string = !in_string;
    if (in_string) {
      if (c == '\\') ++at;
    } else if (c == '/') {
      // A comment's quotes and brackets must not hide the real ones.
      at = text.substr(at, 2) == "/*" ? std::min(text.find("*/", at + 2), text.size()) + 1
                                      : std::min(text.find_first_of("\r\n", at), text.size());
    } else if (c == '[' || c == '{' || c == ',') {
      if (c != ',' && ++depth > max_json_depth)
        return failure(ErrorCode::too_large, fmt::format("JSON is nested more than {} deep", max_json_depth));
      if (++items > max_items)
        return failure(ErrorCode::too_large,
                       fmt::format("JSON has more than {} items and fields", max_items));
    } else if (c == ']' || c == '}') {
      --depth;
    }
  }
  return {};
}

std::string message_of(const Json::exception& error) {
  const std::string_view what = error.what();
  std::string message(what.substr(what.find("] ") + 2));
  // What the parser read last may be a password.
  static const RE2 excerpt(R"((?s); last read: '.*')", RE2::Latin1);
  RE2::Replace(&message, excerpt, "");
  return message;
}

// The parser has one id for every syntax error, and names the cause only in words, before it quotes the text.
ErrorCode code_of(const Json::exception& error) {
  const std::string_view what = error.what();
  const std::string_view cause = what.substr(0, what.find("; last read"));
  return cause.ends_with("ill-formed UTF-8 byte") ? ErrorCode::bad_encoding : ErrorCode::other;
}

Json number_to_json(const Value& value) {
  const double number = value.as_number();
  if (!value.is_long_integer()) {
    const bool is_whole = std::abs(number) <= 0x1p53 && std::trunc(number) == number;
    return is_whole ? Json(static_cast<std::int64_t>(number)) : Json(number);
  }
  const Json whole = Json::parse(digits_of(value), nullptr, false);
  return whole.is_discarded() ? Json(number) : whole;
}

// Most texts need no escape, and so no serializer.
void write_quoted(std::string& json, const std::string& text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_plain)) {
    json.append(1, '"').append(text).append(1, '"');
  } else {
    json += dump_json(text);
  }
}

// Not by way of a Json, which rounds an integer of more than 64 bits.
void write_value(std::string& text, const Value& value, int indent, int depth) {
  if (value.is(Value::Type::text)) {
    write_quoted(text, value.as_text());
    return;
  }
  const bool is_list = value.is(Value::Type::list);
  if (!is_list && !value.is(Value::Type::object)) {
    text += value.is_long_integer() ? digits_of(value) : dump_json(to_json(value));
    return;
  }
  const auto new_line = [&](int level) {
    if (indent >= 0) text.append("\n").append(static_cast<size_t>(indent) * static_cast<size_t>(level), ' ');
  };
  const size_t size = is_list ? value.as_list().size() : value.as_object().size();
  text += is_list ? '[' : '{';
  for (size_t at = 0; at < size; ++at) {
    if (at > 0) text += ',';
    new_line(depth + 1);
    if (!is_list) {
      write_quoted(text, value.as_object()[at].first);
      text += indent >= 0 ? ": " : ":";
    }
    write_value(text, is_list ? value.as_list()[at] : value.as_object()[at].second, indent, depth + 1);
  }
  if (size > 0) new_line(depth);
  text += is_list ? ']' : '}';
}

// Comparing the few names of a usual object costs less than a table of them.
bool may_repeat(const Value::Object& fields) {
  constexpr size_t most_compared = 16;
  if (fields.size() > most_compared) return true;
  for (auto field = fields.begin(); field != fields.end(); ++field) {
    if (std::ranges::find(fields.begin(), field, field->first, &Value::Object::value_type::first) != field)
      return true;
  }
  return false;
}

// A repeated name keeps its first place and its last value.
void merge_repeats(Value::Object& fields) {
  if (!may_repeat(fields)) return;
  std::unordered_map<std::string_view, size_t> places;
  size_t kept = 0;
  for (auto& field : fields) {
    if (const auto earlier = places.find(field.first); earlier != places.end()) {
      fields[earlier->second].second = std::move(field.second);
      continue;
    }
    if (&field != &fields[kept]) fields[kept] = std::move(field);
    places.emplace(fields[kept].first, kept);
    ++kept;
  }
  fields.resize(kept);
}

// Builds a Value as the text is read. By way of a Json, an object would cost the square of its fields.
class ValueReader final : public nlohmann::json_sax<Json> {
 public:
  Result<Value> result;

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& text) override {
    return add(text.find_first_of(".eE") == std::string::npos ? Value::from_digits(text) : Value(value));
  }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return open(); }
  bool start_array(size_t /*size*/) override { return open(); }

  bool key(string_t& name) override {
    open_.back().fields.emplace_back(std::move(name), nullptr);
    return true;
  }

  bool end_object() override {
    merge_repeats(open_.back().fields);
    return close(std::move(open_.back().fields));
  }

  bool end_array() override { return close(std::move(open_.back().items)); }

  bool parse_error(size_t /*position*/, const std::string& /*token*/, const Json::exception& error) override {
    result = failure(code_of(error), message_of(error));
    return false;
  }

 private:
  struct Container {
    Value::List items;
    Value::Object fields;
  };

  bool open() {
    open_.emplace_back();
    return true;
  }

  bool close(Value whole) {
    open_.pop_back();
    return add(std::move(whole));
  }

  bool add(Value value) {
    if (open_.empty()) {
      result = std::move(value);
    } else if (open_.back().fields.empty()) {
      open_.back().items.push_back(std::move(value));
    } else {
      open_.back().fields.back().second = std::move(value);
    }
    return true;
  }

  std::vector<Container> open_;
};

}  // namespace

Result<Json> parse_json(std::string_view text, bool allow_comments) {
  HAG_TRY(check_json_size(text));
  try {
    return Json::parse(without_lone_surrogates(text), nullptr, true, allow_comments);
  } catch (const Json::exception& error) {
    return failure(message_of(error));
  }
}

std::string dump_json(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Result<Value> parse_value(std::string_view text, bool allow_comments) {
  HAG_TRY(check_json_size(text));
  ValueReader reader;
  Json::sax_parse(without_lone_surrogates(text), &reader, Json::input_format_t::json, true, allow_comments);
  return std::move(reader.result);
}

std::string dump_value(const Value& value, int indent) {
  std::string text;
  write_value(text, value, indent, 0);
  return text;
}

Value to_value(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_unsigned()) return json.get<std::uint64_t>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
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
      return number_to_json(value);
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
