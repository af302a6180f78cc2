// Playwright's assertions for `expect` and `wait until`.
#include <fmt/format.h>

#include "codegen/emit/hag/terms.hpp"
#include "codegen/emit/playwright/printer.hpp"

namespace hag::codegen {

using namespace ir;

// Where it can, one that shows the value that was found.
void PlaywrightPrinter::print_assertions(const Term& condition) {
  const auto* operation = condition.as<Operation>();
  const std::string op = operation != nullptr ? operation->op : "";
  if (op == "and") {
    for (const Term& part : operation->operands) print_assertions(part);
    return;
  }
  const auto side = [&](size_t at) { return code_of(operation->operands.at(at)).text; };
  const auto shape = [&](size_t at) { return outline_.shape_of(operation->operands.at(at)); };
  if (op == "==") return out_.add(helpers_.use("expectSame") + "(" + listed({side(0), side(1)}) + ");");
  const bool searches = (op == "contains" || op == "matches") && shape(0) == Shape::text;
  if (searches && (shape(1) == Shape::pattern || (shape(1) == Shape::text && op == "contains"))) {
    return out_.add(fmt::format("expect({}){}.{}({});", side(0), seam,
                                shape(1) == Shape::pattern ? "toMatch" : "toContain", side(1)));
  }
  out_.add(fmt::format("expect({}).toBe(true);", listed({code_as(as_checked(condition), Shape::boolean).text,
                                                         typescript_literal(hag_expression(condition))})));
}

// Playwright's own assertions on locators would see the page from before the last step, and match otherwise.
void PlaywrightPrinter::print_check(const Act& act, const Term& condition) {
  const bool looks_again = outline_.looks_again(condition) && !outline_.does_steps(condition);
  std::vector<std::string> options;
  if (const Term* soft = option_of(act.with, "soft")) options.push_back("soft: " + code_of(*soft).text);
  if (const Term* message = option_of(act.with, "message"))
    options.push_back("message: async () => " + masked(as_printed(*message).text));
  if (!looks_again && options.empty()) return print_assertions(condition);
  const Term* once = option_of(act.with, "once");
  if (!looks_again || once != nullptr)
    options.push_back("once: " + (looks_again ? code_of(*once).text : "true"));
  if (const std::string limit = limit_code(act); !limit.empty()) options.push_back("timeout: " + limit);
  out_.open(fmt::format("await {}(async () => {{", helpers_.use("eventually")));
  print_assertions(condition);
  out_.close(options.empty() ? "});" : "}, { " + listed(options) + " });");
}

}  // namespace hag::codegen
