#include "stdlib/values/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "runtime/core/spellings.hpp"

namespace hag {
namespace {

// One level of a value. Sets, because a part that is shared many times need be seen only once.
struct Level {
  std::set<const Value::List*> lists;
  std::set<const Value::Object*> objects;
  std::set<const Locator::Node*> locators;

  void add(const Value& value) {
    if (value.is(Value::Type::list)) lists.insert(&value.as_list());
    if (value.is(Value::Type::object)) objects.insert(&value.as_object());
    if (value.is(Value::Type::locator)) locators.insert(&value.as_locator().node());
  }

  Level below() const {
    Level next;
    for (const auto* list : lists) {
      for (const Value& item : *list) next.add(item);
    }
    for (const auto* object : objects) {
      for (const auto& field : *object) next.add(field.second);
    }
    for (const auto* locator : locators) {
      for (const Locator& part : locator->parts) next.locators.insert(&part.node());
    }
    return next;
  }

  bool empty() const { return lists.empty() && objects.empty() && locators.empty(); }
};

}  // namespace

Result<void> check_list_size(size_t items) {
  if (items <= max_list_items) return {};
  return usage_error(fmt::format("this list would have more than {} items", max_list_items));
}

Result<void> check_depth(const Value& value) {
  Level level;
  level.add(value);
  for (int depth = 0; !level.empty(); ++depth, level = level.below()) {
    if (depth == max_value_depth) {
      return usage_error(fmt::format("this value is nested more than {} deep", max_value_depth));
    }
  }
  return {};
}

std::string type_name(Value::Type type) {
  constexpr std::array names = {"null",      "a boolean", "a number", "text",     "a duration",
                                "a pattern", "a locator", "a list",   "an object"};
  return names.at(static_cast<size_t>(type));
}

std::string type_names(std::span<const Value::Type> types) {
  std::string names;
  for (size_t at = 0; at < types.size(); ++at) {
    names += (at == 0 ? "" : at + 1 == types.size() ? " or " : ", ") + type_name(types[at]);
  }
  return names;
}

std::string describe(const Value& value) {
  size_t end = 300;
  std::string text = start_of_source(value, end + 1);
  if (text.size() <= end) return text;
  while ((static_cast<unsigned char>(text[end]) & 0xc0) == 0x80 && end > 0) --end;
  return text.substr(0, end) + "…";
}

std::string describe_typed(const Value& value) {
  if (value.is_null()) return "null";
  const std::string name = type_name(value.type());
  return fmt::format("the {} {}", name.substr(name.find(' ') + 1), describe(value));
}

std::string text_form(const Value& value) {
  if (value.is(Value::Type::text)) return value.as_text();
  if (value.is_secret() && value.is(Value::Type::number)) return spelling_of(value);
  if (value.is_secret() && value.is(Value::Type::boolean)) return to_string(Value(value.as_boolean()));
  return to_string(value);
}

bool holds_secret(const Value& value) {
  if (value.is_secret()) return true;
  if (value.is(Value::Type::object)) {
    return std::ranges::any_of(value.as_object(),
                               [](const auto& field) { return holds_secret(field.second); });
  }
  return std::ranges::any_of(value.list_or_empty(), holds_secret);
}

Text as_text_or_pattern(const Value& value) {
  return value.is(Value::Type::text) ? Text(value.as_text()) : Text(value.as_pattern());
}

}  // namespace hag
