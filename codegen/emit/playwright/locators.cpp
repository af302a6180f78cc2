// Locators, as calls of the helpers that build them.
#include <fmt/format.h>

#include "codegen/emit/playwright/printer.hpp"
#include "codegen/emit/typed/recorded_checks.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/locators.hpp"

namespace hag::codegen {

using namespace ir;

std::string PlaywrightPrinter::in_item(const std::string& target) {
  return each_item_.empty() ? target : helpers_.use("inItem") + "(" + listed({each_item_, target}) + ")";
}

std::string PlaywrightPrinter::target_of(const Term& locator) {
  const std::string code = code_of(locator).text;
  return locator.as<LocatorTerm>() != nullptr || code == each_item_ ? code : in_item(code);
}

std::string PlaywrightPrinter::locator_code(const LocatorTerm& locator) {
  using enum Locator::Kind;
  if (locator.kind == element) return code_of(locator.text.at(0)).text;
  std::vector<std::string> arguments;
  arguments.reserve(locator.parts.size() + 2);
  for (const LocatorTerm& part : locator.parts) arguments.push_back(locator_code(part));
  if (!locator.role.empty()) arguments.push_back(typescript_literal(locator.role));
  if (!locator.text.empty()) arguments.push_back(code_of(locator.text[0]).text);
  if (locator.index > 0) arguments.push_back(std::to_string(locator.index));
  const std::string name(hag::name_of(locator.kind));
  const std::string helper =
      locator.index < 0 ? "lastOf" : camel_case(locator.parts.empty() ? "by_" + name : name);
  if (!helpers_.has(helper)) return refuse("`" + name + "`").text;
  return helpers_.use(helper) + "(" + listed(arguments) + ")";
}

// Each is kept at the top of the file, and is given the variables that it has blanks for.
std::vector<std::string> PlaywrightPrinter::fingerprint_fields(const Value& fingerprint) {
  const std::string json = dump_value(fingerprint);
  const auto at = std::ranges::find(fingerprints_, json) - fingerprints_.begin();
  if (at == std::ssize(fingerprints_)) fingerprints_.push_back(json);
  const ObjectTerm variables = variables_for_blanks(json);
  std::vector<std::string> fields = {fmt::format("fingerprint: fingerprints_[{}]", at)};
  if (!variables.fields.empty()) fields.push_back("variables: " + code_for(variables).text);
  return fields;
}

std::string PlaywrightPrinter::step_target(const Act& act, OperandRole role) {
  const size_t at = operand_index(act.verb, role).value();
  if (at >= act.operands.size() || act.operands[at].is_null()) return "undefined";
  std::string target = target_of(with_fallback(act, at));
  std::vector<std::string> fields;
  if (at < act.clues.size() && !act.clues[at].fingerprint.is_null())
    fields = fingerprint_fields(act.clues[at].fingerprint);
  if (const Term* said = option_of(act.with, "said")) fields.push_back("sentence: " + code_of(*said).text);
  if (const Term* recorded = option_of(act.with, "recorded"))
    fields.push_back("hasFallbacks: " + code_of(*recorded).text);
  if (fields.empty()) return target;
  return helpers_.use("asRecorded") + "(" + listed({target, "{ " + listed(fields) + " }"}) + ")";
}

}  // namespace hag::codegen
