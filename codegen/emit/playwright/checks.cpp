// Playwright's assertions for `expect` and `wait until`.
#include <fmt/format.h>

#include <hag/page.hpp>

#include "codegen/emit/hag/terms.hpp"
#include "codegen/emit/playwright/printer.hpp"

namespace hag::codegen {

using namespace ir;

std::optional<PlaywrightPrinter::Assertion> PlaywrightPrinter::comparison_of(const Read& read,
                                                                             const std::string& op,
                                                                             const Term& wanted) {
  using enum Query::Kind;
  const Shape shape = outline_.shape_of(wanted);
  const bool is_equality = op == "==" || op == "!=";
  const bool is_match = (op == "matches" || op == "contains") && shape == Shape::pattern;
  const bool is_whole = (is_equality && shape == Shape::text) || is_match;
  const bool is_part = op == "contains" && shape == Shape::text && read.kind == text;
  const bool is_count = is_equality && shape == Shape::number && read.kind == count;
  static const std::map<Query::Kind, std::string> matchers = {{text, "toHaveText"},
                                                              {attribute, "toHaveAttribute"},
                                                              {count, "toHaveCount"},
                                                              {url, "toHaveURL"},
                                                              {title, "toHaveTitle"}};
  const bool is_fixed = !has_part(wanted, [](const Term& part) { return part.as<Read>() != nullptr; });
  if (!(is_whole || is_part || is_count) || !is_fixed || !matchers.contains(read.kind)) return std::nullopt;

  Assertion assertion{read.target.empty() ? "page"
                      : is_count          ? visible_matches_of(read.target[0])
                                          : best_matches_of(read.target[0]),
                      is_part ? "toContainText" : matchers.at(read.kind)};
  for (const Term& name : read.argument) assertion.arguments.push_back(code_of(name).text);
  // Playwright collapses white space only for a text, and not for a pattern.
  const std::string expected = code_of(wanted).text;
  assertion.arguments.push_back(
      is_match && read.kind == text ? helpers_.use("forMarkup") + "(" + expected + ")" : expected);
  if (read.kind == text && !is_playwrights(read.target[0]))
    assertion.options.emplace_back("useInnerText: true");
  if (is_count && !is_playwrights(read.target[0])) assertion.counted = target_of(read.target[0]);
  assertion.is_negated = op == "!=";
  return assertion;
}

// One of Playwright's own, which look again by themselves.
std::optional<PlaywrightPrinter::Assertion> PlaywrightPrinter::assertion_of(const Term& condition) {
  using enum Query::Kind;
  const auto any_of = [](const std::string& matches, const Term& target) {
    return is_playwrights(target) ? matches : matches + ".first()";
  };
  if (const auto* read = condition.as<Read>()) {
    if (read->kind == visible)
      return Assertion{any_of(visible_matches_of(read->target.at(0)), read->target[0]), "toBeVisible"};
    if (read->kind != enabled && read->kind != checked && read->kind != focused) return std::nullopt;
    return Assertion{best_matches_of(read->target.at(0)), read->kind == enabled   ? "toBeEnabled"
                                                          : read->kind == checked ? "toBeChecked"
                                                                                  : "toBeFocused"};
  }
  const auto* operation = condition.as<Operation>();
  if (operation == nullptr) return std::nullopt;
  if (operation->op == "present")
    return Assertion{any_of(target_of(operation->operands.at(0)), operation->operands[0]), "toBeAttached"};
  if (operation->op == "not") {
    std::optional<Assertion> assertion = assertion_of(operation->operands.at(0));
    if (assertion) assertion->is_negated = !assertion->is_negated;
    return assertion;
  }
  const auto* read = operation->operands.size() == 2 ? operation->operands[0].as<Read>() : nullptr;
  return read != nullptr ? comparison_of(*read, operation->op, operation->operands[1]) : std::nullopt;
}

void PlaywrightPrinter::print_check(const Act& act, const Term& condition) {
  const auto* operation = condition.as<Operation>();
  if (operation != nullptr && operation->op == "and") {
    for (const Term& part : operation->operands) print_check(act, part);
    return;
  }
  std::string limit = limit_code(act);
  const Term* soft = option_of(act.with, "soft");
  const bool is_soft = soft != nullptr && constant_of(*soft) != Value(false);
  const Term* message = option_of(act.with, "message");
  const std::string expect =
      message == nullptr ? (is_soft ? "expect.soft" : "expect")
                         : fmt::format("expect.configure({{ message: {}{} }})",
                                       masked(as_printed(*message).text), is_soft ? ", soft: true" : "");
  const Term* once = option_of(act.with, "once");
  const bool is_once = once != nullptr && constant_of(*once) != Value(false);
  if (std::optional<Assertion> assertion = is_once ? std::nullopt : assertion_of(condition)) {
    // What is not there yet may be on its way.
    if (assertion->is_negated || assertion->matcher == "toHaveCount") call(helpers_.use("settled"), {"page"});
    if (!limit.empty()) assertion->options.push_back("timeout: " + limit);
    if (!assertion->options.empty()) assertion->arguments.push_back("{ " + listed(assertion->options) + " }");
    out_.add(fmt::format("await {}({}){}{}.{}({});", expect, listed({assertion->subject}), seam,
                         assertion->is_negated ? ".not" : "", assertion->matcher,
                         listed({listed(assertion->arguments)})));
    if (!assertion->counted.empty()) call(helpers_.use("wholeList"), {assertion->counted});
    return;
  }
  const bool looks_again = !is_once && outline_.looks_again(condition) && !outline_.does_steps(condition);
  const std::string inner = looks_again ? "expect" : expect;
  const std::string line =
      operation != nullptr && operation->op == "=="
          ? fmt::format("{}({}).toEqual({});", inner, code_of(operation->operands.at(0)).text,
                        code_of(operation->operands.at(1)).text)
      : message != nullptr && !looks_again
          ? fmt::format("{}({}).toBe(true);", inner, code_of(condition).text)
          : fmt::format("{}({}).toBe(true);", inner,
                        listed({code_of(condition).text, typescript_literal(hag_expression(condition))}));
  if (!looks_again) return out_.add(line);
  out_.open(fmt::format("await {}(async () => {{", expect));
  out_.add(line);
  if (!limit_of(act)) limit += (limit.empty() ? "" : " ?? ") + milliseconds({Value(PageOptions().timeout)});
  out_.close(fmt::format("}}).toPass({{ timeout: {} }});", limit));
}

}  // namespace hag::codegen
