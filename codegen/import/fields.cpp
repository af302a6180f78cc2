#include "codegen/import/fields.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "runtime/core/text.hpp"

namespace hag::codegen {

const Value& steps_of(const Value& file, std::string_view field) {
  return file.is(Value::Type::list) ? file : file[field];
}

std::optional<std::string> scalar_text(const Value& value) {
  if (value.is(Value::Type::text)) return value.as_text();
  if (value.is(Value::Type::number) || value.is(Value::Type::boolean)) return to_string(value);
  return std::nullopt;
}

std::optional<double> plain_number(std::string_view text) {
  static const RE2 number(R"(\s*(-?\d{1,9}(?:\.\d+)?(?:e-\d+)?)\s*)");
  double value = 0;
  return RE2::FullMatch({text.data(), text.size()}, number, &value) ? std::optional(value) : std::nullopt;
}

Result<double> number_field(const Value& object, std::string_view name, double fallback) {
  if (object[name].is_null() || object[name] == Value("")) return fallback;
  if (std::abs(object[name].number_or(1e9)) < 1e9) return object[name].as_number();
  if (const auto number = plain_number(scalar_text(object[name]).value_or(""))) return *number;
  return usage_error(fmt::format("`{}` must be a number", name));
}

Result<bool> flag_field(const Value& object, std::string_view name, bool fallback) {
  if (object[name].is_null() || object[name] == Value("")) return fallback;
  const std::string word = folded(scalar_text(object[name]).value_or(""));
  if (word == "true" || word == "1") return true;
  if (word == "false" || word == "0") return false;
  return usage_error(fmt::format("`{}` must be true or false", name));
}

std::string collapsed(std::string text) {
  static const RE2 gap(R"([\s\pZ]+)");
  const bool is_plain = text.find("  ") == std::string::npos &&
                        std::ranges::all_of(text, [](unsigned char c) { return c >= ' ' && c <= '~'; });
  if (!is_plain) RE2::GlobalReplace(&text, gap, " ");
  if (text.ends_with(' ')) text.pop_back();
  return text.starts_with(' ') ? text.substr(1) : text;
}

std::string folded(std::string_view name) {
  std::string word = lower_ascii(name);
  std::erase_if(word, [](char c) { return c == ' ' || c == '\t' || c == '_' || c == '-'; });
  return word;
}

}  // namespace hag::codegen
