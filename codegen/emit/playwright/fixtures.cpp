// Playwright for what stands around a test's steps: contexts, clean-up, and the code outside the tests.
#include <fmt/format.h>

#include <algorithm>

#include "codegen/emit/playwright/printer.hpp"
#include "runtime/browser/steps/verbs.hpp"

namespace hag::codegen {

// Playwright would close a page that the last step has only begun to load.
void PlaywrightPrinter::wind_down() {
  const auto gives_input = [](const std::string& verb) {
    return operand_index(verb, OperandRole::target) || has_trait(verb, Trait::by_coordinates);
  };
  if (std::ranges::any_of(outline_.verbs, gives_input)) call_helper("windDown", {});
}

void PlaywrightPrinter::print_context(const ir::Block& block) {
  print_action(fmt::format("await {}({}", helpers_.use("inContext"), code_as(block.head, Shape::text).text),
               block.flow);
}

void PlaywrightPrinter::print_later(const std::string& function, const Flow& flow, const std::string& tail) {
  out_.open(function + "async () => {");
  print(flow);
  if (!ends_in_return(flow)) wind_down();
  out_.close(tail);
}

void PlaywrightPrinter::print_finally(const ir::Try& attempt) {
  const std::string last = temporary("last");
  print_later("const " + last + " = ", *attempt.finally, "};");
  print_callback("await " + helpers_.use("withFinally") + "(async () => {", attempt.flow,
                 "}, " + last + ");");
}

void PlaywrightPrinter::print_hooks(const std::vector<const Flow*>& hooks) {
  for (const Flow* flow : hooks) print_later(helpers_.use("Fixtures") + ".current.hooks.push(", *flow, "});");
}

// What is cleaned up when a process ends cannot be kept for the next one.
void PlaywrightPrinter::print_top_level_code(const std::string& variables) {
  const bool is_once = !outline_.surrounds_tests;
  if (is_once) out_.open(fmt::format("kept_ = await {}(async () => {{", helpers_.use("setUpOnce")));
  if (!is_once) out_.add(helpers_.use("onceOwner") + ".process = test.info().workerIndex;");
  out_.add(
      fmt::format("{}page = await {}(browser);", is_page_shared_ ? "" : "let ", helpers_.use("pageApart")));
  if (has_fixtures_) out_.add("Fixtures.current = outside_;\noutside_.pages.set(\"\", page);");
  print_hooks(outline_.after_all);
  print_inputs(*outline_.set_up);
  wind_down();
  if (!is_once) return out_.add(fmt::format("kept_ = [{}];", variables));
  if (has_fixtures_) out_.add("await outside_.end();");
  out_.add(fmt::format("await page.context().close();\nreturn [{}];", variables));
  out_.close("});");
}

void PlaywrightPrinter::print_set_up() {
  std::vector<std::string> names;
  names.reserve(outline_.shared.size());
  for (const std::string& shared : outline_.shared) names.push_back(name_of(shared));
  const std::string variables = listed(names);
  enter_scope();
  out_.space();
  out_.add("// Each test starts with the variables as this leaves them.\nlet kept_: any;");
  if (has_fixtures_) out_.add(fmt::format("const outside_ = new {}();", helpers_.use("Fixtures")));
  out_.open("test.beforeAll(async ({ browser }) => {");
  out_.add("test.setTimeout(0);");
  print_top_level_code(variables);
  out_.close("});");
  out_.add(fmt::format("test.beforeEach(() => {{\n  [{}] = kept_;\n}});", variables));
  if (recording_.has_tests_in_order) {
    out_.add(fmt::format(
        "test.afterEach(() => {{\n  if (test.info().errors.length === 0) kept_ = [{}];\n}});", variables));
  }
  if (outline_.surrounds_tests) print_tear_down(variables);
  leave_scope();
}

void PlaywrightPrinter::print_tear_down(const std::string& variables) {
  out_.open("test.afterAll(async () => {");
  out_.add("test.setTimeout(0);\nFixtures.current = outside_;\npage = outside_.pages.get(\"\")!;");
  out_.add(fmt::format("if (kept_) [{}] = kept_;", variables));
  out_.add("// What the code outside the tests did not come to make needs no clean-up.");
  out_.add(
      "await outside_.end().catch((error) => (kept_ || !(error instanceof TypeError)) && "
      "Promise.reject(error));");
  out_.add("await page.context().close();");
  out_.close("});");
  if (masks_) out_.add("test.afterAll(() => maskErrors());");
}

}  // namespace hag::codegen
