#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <hag/value.hpp>

#include "runtime/core/spellings.hpp"
#include "runtime/core/text.hpp"

namespace hag {
namespace {

bool same_fields(const Value::Object& a, const Value::Object& b) {
  if (a.size() != b.size()) return false;
  if (std::ranges::equal(a, b, {}, &Value::Object::value_type::first, &Value::Object::value_type::first))
    return a == b;
  const auto sorted = [](const Value::Object& object) {
    std::vector<const Value::Object::value_type*> fields;
    for (const auto& field : object) fields.push_back(&field);
    std::ranges::sort(fields, {}, [](const auto* field) -> const std::string& { return field->first; });
    return fields;
  };
  return std::ranges::equal(sorted(a), sorted(b), [](const auto* x, const auto* y) { return *x == *y; });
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

void write_source(std::string& source, const Value& value, size_t enough);

template <class Part>
void write_parts(std::string& source, const std::vector<Part>& parts, size_t enough) {
  for (const Part& part : parts) {
    if (source.size() >= enough) return;
    if (&part != parts.data()) source += ", ";
    if constexpr (std::is_same_v<Part, Value>) {
      write_source(source, part, enough);
    } else {
      write_source(source.append(key_source(part.first)).append(": "), part.second, enough);
    }
  }
}

// What comes after the first `enough` bytes may be wrong.
void write_source(std::string& source, const Value& value, size_t enough) {
  if (value.is_secret()) {
    source += "***";
    return;
  }
  switch (value.type()) {
    case Value::Type::null:
      source += "null";
      break;
    case Value::Type::boolean:
      source += value.as_boolean() ? "true" : "false";
      break;
    case Value::Type::number:
      source += spelling_of(value);
      break;
    case Value::Type::text:
      source += quote(std::string_view(value.as_text()).substr(0, enough));
      break;
    case Value::Type::duration:
      source += duration_source(value.as_duration());
      break;
    case Value::Type::pattern:
      source += pattern_source(value.as_pattern());
      break;
    case Value::Type::locator:
      source += to_string(value.as_locator());
      break;
    case Value::Type::list:
      write_parts(source += '[', value.as_list(), enough);
      source += ']';
      break;
    case Value::Type::object:
      write_parts(source += '{', value.as_object(), enough);
      source += '}';
      break;
  }
}

}  // namespace

Value Value::from_digits(std::string_view digits) {
  const bool is_negative = digits.starts_with('-');
  double nearest = is_negative ? -HUGE_VAL : HUGE_VAL;
  std::from_chars(digits.begin(), digits.end(), nearest);
  Value number(nearest + 0.0);
  if (const size_t first = digits.find_first_of("123456789");
      is_long(nearest) && first != std::string::npos) {
    number.data_.part = new detail::Shared<LongInteger>(
        {nearest, (is_negative ? "-" : "") + std::string(digits.substr(first))});
    number.tag_ |= shared_bit;
  }
  return number;
}

std::string digits_of(const Value& number) {
  if (number.is_long_integer()) return number.content<Value::LongInteger>(Value::Type::number).digits;
  return fmt::format("{:.0f}", number.as_number() + 0.0);
}

std::partial_ordering compare_numbers(const Value& one, const Value& other) {
  const std::partial_ordering nearest = one.as_number() <=> other.as_number();
  if (!std::is_eq(nearest) || (!one.is_long_integer() && !other.is_long_integer())) return nearest;
  const auto size = [](const Value& number) {
    std::string digits = digits_of(number);
    return std::pair(digits.size(), digits);
  };
  return one.as_number() < 0 ? size(other) <=> size(one) : size(one) <=> size(other);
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
  if ((tag_ & other.tag_ & shared_bit) != 0 && data_.part == other.data_.part) return true;
  if (is(Type::text)) return as_text() == other.as_text();
  if (is(Type::number)) return std::is_eq(compare_numbers(*this, other));
  if (is(Type::list)) return as_list() == other.as_list();
  if (is(Type::object)) return same_fields(as_object(), other.as_object());
  if (is(Type::pattern)) return as_pattern() == other.as_pattern();
  if (is(Type::locator)) return as_locator() == other.as_locator();
  return is_null() || data_.whole == other.data_.whole;
}

std::string to_string(const Value& value) {
  return start_of_source(value, std::string::npos);
}

std::string start_of_source(const Value& value, size_t least_bytes) {
  std::string source;
  write_source(source, value, least_bytes);
  return source;
}

}  // namespace hag
