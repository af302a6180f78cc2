// Checks a step against its verb, and puts it into words.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/text.hpp"

namespace hag {
namespace browser {
namespace {

using Type = Value::Type;

bool fits(const Value& value, Accepts accepts) {
  const auto is_list_of = [&](Accepts item_accepts) {
    return value.is(Type::list) &&
           std::ranges::all_of(value.as_list(), [&](const Value& item) { return fits(item, item_accepts); });
  };
  switch (accepts) {
    case Accepts::locator:
      return value.is(Type::locator);
    case Accepts::text:
      return value.is(Type::text);
    case Accepts::typed_text:
      return value.is(Type::text) || value.is(Type::number);
    case Accepts::texts:
      return value.is(Type::text) || is_list_of(Accepts::text);
    case Accepts::choices:
      return fits(value, Accepts::typed_text) || is_list_of(Accepts::typed_text);
    case Accepts::number:
      return value.is(Type::number) && std::isfinite(value.as_number());
    case Accepts::boolean:
      return value.is(Type::boolean);
    case Accepts::duration:
      return value.is(Type::duration);
    case Accepts::point:
      return is_list_of(Accepts::number) && value.as_list().size() == 2;
    case Accepts::tab:
      return fits(value, Accepts::typed_text) || value.is(Type::pattern);
  }
  return false;
}

std::string_view in_words(Accepts accepts) {
  constexpr std::array words = {"a locator",
                                "text",
                                "text or a number",
                                "text or a list of texts",
                                "text, a number or a list of them",
                                "a number",
                                "true or false",
                                "a duration",
                                "two numbers, as in [4, 9]",
                                "a number, text or a pattern"};
  return words.at(static_cast<size_t>(accepts));
}

Result<void> check_fit(std::string_view verb, std::string_view name, const Value& value, Accepts accepts) {
  if (fits(value, accepts)) return {};
  std::vector<std::string> hints;
  if (accepts == Accepts::locator && value.is(Type::text)) {
    hints.push_back(fmt::format("try: text {0}, or css {0}", to_string(value)));
  } else if (accepts == Accepts::duration && value.is(Type::number)) {
    hints.push_back(fmt::format("give a unit, as in {0}ms or {0}s", to_string(value)));
  }
  return usage_error(
      fmt::format("the {} of `{}` must be {}, not {}", name, verb, in_words(accepts), to_string(value)),
      std::move(hints));
}

template <class Named>
std::vector<std::string> names_of(const Named& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

}  // namespace

Result<void> check_operand(std::string_view verb_name, size_t index, const Value& value) {
  const Verb* verb = find_verb(verb_name);
  if (verb == nullptr || index >= verb->operands.size()) return {};
  return check_fit(verb->name, verb->operands[index].name, value, verb->operands[index].accepts);
}

Result<const Verb*> validate(const Step& step) {
  const Verb* verb = find_verb(step.verb);
  if (verb == nullptr) {
    return usage_error(fmt::format("there is no step `{}`", step.verb),
                       did_you_mean(step.verb, names_of(verbs())));
  }
  if (step.operands.size() > verb->operands.size()) {
    return usage_error(fmt::format("`{}` takes at most {} operands", step.verb, verb->operands.size()));
  }
  for (size_t index = 0; index < verb->operands.size(); ++index) {
    const Operand& operand = verb->operands[index];
    const Value value = index < step.operands.size() ? step.operands[index] : Value();
    if (!(operand.optional && value.is_null()))
      HAG_TRY(check_fit(step.verb, operand.name, value, operand.accepts));
  }
  for (const auto& [name, value] : step.options.with) {
    const auto option = std::ranges::find(verb->options, name, &Option::name);
    if (option == verb->options.end()) {
      return usage_error(fmt::format("`{}` has no option `{}`", step.verb, name),
                         did_you_mean(name, names_of(verb->options)));
    }
    HAG_TRY(check_fit(step.verb, name, value, option->accepts));
  }
  return verb;
}

}  // namespace browser

std::string to_string(const Step& step) {
  const browser::Verb* verb = browser::find_verb(step.verb);
  std::string line = step.verb;
  for (size_t index = 0; index < step.operands.size(); ++index) {
    if (step.operands[index].is_null()) continue;
    const bool known = verb != nullptr && index < verb->operands.size();
    const std::string_view lead = known ? verb->operands[index].lead : "";
    if (!lead.empty()) line += fmt::format("{}{}", lead == "," ? "" : " ", lead);
    line += " " + to_string(step.operands[index]);
  }
  if (!step.options.with.empty()) line += " using " + to_string(Value(step.options.with));
  return line;
}

}  // namespace hag
