#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <hag/value.hpp>

#include "runtime/core/text.hpp"

namespace hag {
namespace {

template <class T>
T& unshare(std::shared_ptr<T>& shared) {
  if (shared.use_count() > 1) shared = std::make_shared<T>(*shared);
  return *shared;
}

bool same_fields(const Value::Object& a, const Value::Object& b) {
  const auto sorted = [](const Value::Object& object) {
    std::vector<const Value::Object::value_type*> fields;
    for (const auto& field : object) fields.push_back(&field);
    std::ranges::sort(fields, {}, [](const auto* field) -> const std::string& { return field->first; });
    return fields;
  };
  return a.size() == b.size() &&
         std::ranges::equal(sorted(a), sorted(b), [](const auto* x, const auto* y) { return *x == *y; });
}

std::string duration_source(Duration duration) {
  const auto count = duration.count();
  if (count != 0 && count % 60000 == 0) return fmt::format("{}m", count / 60000);
  if (count != 0 && count % 1000 == 0) return fmt::format("{}s", count / 1000);
  return fmt::format("{}ms", count);
}

std::string pattern_source(const Pattern& pattern) {
  std::string source = "/";
  bool escaped = false;
  for (const char c : pattern.source) {
    const bool is_control = static_cast<unsigned char>(c) < 0x20 || c == 0x7f;
    // A space straight after the slash would read as division.
    if (!escaped && (c == '/' || is_control || (c == ' ' && source.size() == 1))) source += '\\';
    source += c == '\n' ? "n" : is_control ? fmt::format("x{:02x}", static_cast<int>(c)) : std::string(1, c);
    escaped = !escaped && c == '\\';
  }
  return source + (pattern.source.empty() ? "(?:)/" : "/") + pattern.flags;
}

std::string key_source(const std::string& key) {
  const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  const bool bare = !key.empty() && std::ranges::all_of(key, is_word) && std::isdigit(key[0]) == 0;
  return bare ? key : quote(key);
}

}  // namespace

Value::Value(List list) : data_(std::make_shared<List>(std::move(list))) {}
Value::Value(Object object) : data_(std::make_shared<Object>(std::move(object))) {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

Value::List& Value::edit_list() {
  return unshare(std::get<std::shared_ptr<List>>(data_));
}

Value::Object& Value::edit_object() {
  return unshare(std::get<std::shared_ptr<Object>>(data_));
}

const Value* Value::find(std::string_view field) const {
  if (!is(Type::object)) return nullptr;
  const auto found = std::ranges::find(as_object(), field, &Object::value_type::first);
  return found != as_object().end() ? &found->second : nullptr;
}

// These three are never destroyed, since the thread of a static Browser reads messages until the very end.
const Value& Value::operator[](std::string_view field) const {
  static const Value& null = *new Value();
  const Value* found = find(field);
  return found != nullptr ? *found : null;
}

const std::string& Value::text_or_empty() const {
  static const std::string& empty = *new std::string();
  return is(Type::text) ? as_text() : empty;
}

const Value::List& Value::list_or_empty() const {
  static const List& empty = *new List();
  return is(Type::list) ? as_list() : empty;
}

bool Value::operator==(const Value& other) const {
  if (type() != other.type()) return false;
  if (is(Type::list)) return as_list() == other.as_list();
  if (is(Type::object)) return same_fields(as_object(), other.as_object());
  return data_ == other.data_;
}

std::string to_string(const Value& value) {
  if (value.is_secret()) return "***";
  std::vector<std::string> items;
  switch (value.type()) {
    case Value::Type::null:
      return "null";
    case Value::Type::boolean:
      return value.as_boolean() ? "true" : "false";
    case Value::Type::number:
      return format_number(value.as_number());
    case Value::Type::text:
      return quote(value.as_text());
    case Value::Type::duration:
      return duration_source(value.as_duration());
    case Value::Type::pattern:
      return pattern_source(value.as_pattern());
    case Value::Type::locator:
      return to_string(value.as_locator());
    case Value::Type::list:
      for (const Value& item : value.as_list()) items.push_back(to_string(item));
      return fmt::format("[{}]", fmt::join(items, ", "));
    case Value::Type::object:
      for (const auto& [key, field] : value.as_object())
        items.push_back(key_source(key) + ": " + to_string(field));
      return fmt::format("{{{}}}", fmt::join(items, ", "));
  }
  return "";
}

}  // namespace hag
