#include "cli/session/selector.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "grammar/parse.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/text.hpp"
#include "stdlib/values/operators.hpp"

namespace hag::cli::shell {
namespace {

using By = grammar::Selector::By;

Result<Locator> locator_by(By by, const std::string& role_name, const std::optional<Text>& wanted) {
  if (by == By::role) {
    // A role with a dash comes from an extension of ARIA.
    if (grammar::is_aria_role(role_name) || role_name.find('-') != std::string::npos)
      return role(role_name, wanted);
    const auto roles = grammar::aria_roles();
    return usage_error(fmt::format("there is no role `{}`", role_name),
                       did_you_mean(role_name, {roles.begin(), roles.end()}));
  }
  if (by == By::css || by == By::xpath) {
    const auto* source = std::get_if<std::string>(&*wanted);
    if (source == nullptr) return usage_error("a selector must be text, not a pattern");
    return (by == By::css ? css : xpath)(*source);
  }
  return (by == By::text          ? text
          : by == By::label       ? label
          : by == By::placeholder ? placeholder
          : by == By::column      ? column
          : by == By::title       ? title
          : by == By::alt         ? alt
                                  : testid)(*wanted);
}

// Null if the expression is more than literals and locators.
Result<Value> constant_in(const grammar::Expression& expression) {
  if (const auto* literal = expression.as<grammar::TextLiteral>()) return literal->value;
  if (const auto* literal = expression.as<grammar::NumberLiteral>()) return literal->value;
  if (const auto* literal = expression.as<grammar::PatternLiteral>())
    return Pattern{literal->source, literal->flags};
  if (const auto* group = expression.as<grammar::Parenthesized>()) return constant_in(*group->inner);
  if (const auto* end = expression.as<grammar::EndOf>()) {
    const Value all = HAG_TRY(constant_in(*end->locator));
    return all.is(Value::Type::locator) ? Value(all.as_locator().nth(end->is_last ? -1 : 1)) : Value();
  }
  if (const auto* binary = expression.as<grammar::Binary>()) {
    const Value left = HAG_TRY(constant_in(*binary->left));
    const Value right = HAG_TRY(constant_in(*binary->right));
    if (!left.is(Value::Type::locator) || right.is_null()) return Value();
    return hag::apply_operator(binary->op, left, right);
  }
  const auto* selector = expression.as<grammar::Selector>();
  if (selector == nullptr) return Value();
  std::optional<Text> wanted;
  if (selector->operand) {
    const Value operand = HAG_TRY(constant_in(*selector->operand));
    if (operand.is(Value::Type::text)) wanted = operand.as_text();
    if (operand.is(Value::Type::pattern)) wanted = operand.as_pattern();
    if (!wanted) return Value();
  }
  return HAG_TRY(locator_by(selector->by, selector->role.text, wanted));
}

Result<Locator> script_locator(const std::string& source) {
  const auto script =
      grammar::parse(std::make_shared<grammar::Source>("selector", "let it = " + source), did_you_mean);
  const std::string refusal = fmt::format("cannot read the locator {}", source);
  if (!script) return usage_error(refusal + ": " + script.error().message, script.error().hints);
  const Value found = HAG_TRY(constant_in(*script->statements.front().as<grammar::Let>()->value));
  if (found.is(Value::Type::locator) && script->statements.size() == 1) return found.as_locator();
  return usage_error(refusal, {R"(write it with literals alone, as in: button "Delete" in row /Ada/)"});
}

// The shell may have taken the quotes away, or left them.
Text wanted_in(std::string value, bool is_partial) {
  static const RE2 quoted(R"re((?s)"(.*)"|'(.*)')re");
  static const RE2 escape(R"(\\(["'\\]))");
  if (RE2::FullMatch(value, quoted)) {
    value = value.substr(1, value.size() - 2);
    RE2::GlobalReplace(&value, escape, R"(\1)");
  }
  return is_partial ? Text(anywhere(value)) : Text(value);
}

}  // namespace

Pattern anywhere(std::string_view text) {
  static const RE2 special(R"([\\^$.*+?()\[\]{}|])");
  static const RE2 blanks(R"([\s\x{a0}]+)");
  std::string source(text);
  RE2::GlobalReplace(&source, special, R"(\\\0)");
  RE2::GlobalReplace(&source, blanks, " ");
  return {source, "i"};
}

Result<Locator> read_selector(const std::string& selector) {
  static const RE2 reference(R"((?:@|ref=)(e\d+))");
  static const RE2 path(R"(^\(*\.{0,2}/)");
  static const RE2 by_engine(R"((?s)(css|xpath)=(.+))");
  static const RE2 by_text(R"((?s)(text|label|placeholder|alt|title|testid)(\*?)=(.+))");
  static const RE2 by_role(R"((?s)role=["']?([\w-]+)["']?(?:\s+name(\*?)=(.+)|\[name(\*?)=(.+)\])?)");
  // CSS never has a literal after a bare word, and has no element called `role`.
  static const RE2 as_in_scripts(R"(^[(\s]*(role\s+\w|\w+\s+["'/]))");
  static const std::map<std::string, By> kinds = {{"text", By::text},
                                                  {"label", By::label},
                                                  {"alt", By::alt},
                                                  {"title", By::title},
                                                  {"placeholder", By::placeholder},
                                                  {"testid", By::testid}};

  const std::string given(trimmed(selector));
  std::array<std::string, 5> parts;
  auto& [kind, star, value, bracketed_star, bracketed] = parts;
  if (given.empty()) return usage_error("the selector is empty");
  if (RE2::FullMatch(given, reference, &value)) return referenced(value);
  if (given.starts_with('@'))
    return usage_error(given + " is not a reference", {"`hag snapshot` shows them, as in @e2"});
  if (RE2::PartialMatch(given, path)) return xpath(given);
  if (RE2::FullMatch(given, by_engine, &kind, &value)) return kind == "css" ? css(value) : xpath(value);
  if (RE2::FullMatch(given, by_text, &kind, &star, &value))
    return locator_by(kinds.at(kind), "", wanted_in(value, star == "*"));
  if (RE2::FullMatch(given, by_role, &kind, &star, &value, &bracketed_star, &bracketed)) {
    value += bracketed;
    return locator_by(
        By::role, kind,
        value.empty() ? std::nullopt : std::optional(wanted_in(value, star + bracketed_star == "*")));
  }
  if (given.starts_with("role="))
    return usage_error("cannot read " + given, {R"(write it as: role=link name="Issues")"});
  return RE2::PartialMatch(given, as_in_scripts) ? script_locator(given) : css(given);
}

}  // namespace hag::cli::shell
