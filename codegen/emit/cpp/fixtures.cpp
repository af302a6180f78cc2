// C++ for what stands around a test's steps: contexts, clean-up, and the code outside the tests.
#include <fmt/format.h>

#include "codegen/emit/cpp/printer.hpp"

namespace hag::codegen {

void CppPrinter::print_context(const ir::Block& block) {
  print_callback(fmt::format("HAG_TRY(in_context(page, {},{}[&](hag::Page& page) -> hag::Result<void> {{",
                             code_as(block.head, Shape::text).text, gap),
                 block.flow, "}));");
}

// It runs after its function has returned, and the checker has seen to it that no variable of it changes.
void CppPrinter::print_clean_up(const ir::Block& block) {
  print_callback("HAG_TRY(clean_up(page, [=](hag::Page& page) -> hag::Result<void> {", block.flow, "}));");
}

void CppPrinter::print_finally(const ir::Try& attempt) {
  const std::string last = temporary("last");
  print_callback("const auto " + last + " = [&]() -> hag::Result<void> {", *attempt.finally, "};");
  print_callback("HAG_TRY(with_finally(page, [&]() -> hag::Result<void> {", attempt.flow,
                 "}, " + last + "));");
}

void CppPrinter::print_with_fixtures(const std::function<void()>& print_body) {
  if (!outline_.has_fixtures) return print_body();
  std::string prepare;
  for (const auto& [name, builtin] : outline_.builtins) {
    if (builtin->prepare != nullptr) prepare += fmt::format(" fn::{}.prepare(other_);", name);
  }
  out_.open(fmt::format("return {}with_fixtures(page, [&]() -> hag::Result<void> {{",
                        has_soft_checks_ ? helpers_.use("worse") + "(" : ""));
  print_body();
  out_.close(fmt::format("}}{}){};", prepare.empty() ? "" : ", [](hag::Page& other_) {" + prepare + " }",
                         has_soft_checks_ ? ", soft_checks)" : ""));
}

void CppPrinter::print_set_up() {
  std::vector<std::string> names;
  names.reserve(outline_.shared.size());
  for (const std::string& shared : outline_.shared) names.push_back(name_of(shared));
  if (outline_.surrounds_tests) return print_surroundings(listed(names));
  print_case(*outline_.set_up, "set_up");
  out_.space();
  out_.add("// Each test starts with the variables as set_up() left them.");
  out_.open("hag::Result<void> start_test() {");
  out_.add("static const hag::Result<void> outcome_ = set_up();");
  if (!names.empty())
    out_.add(fmt::format("static const auto kept_ = std::make_tuple({0});\nstd::tie({0}) = kept_;",
                         listed(names)));
  out_.add("return outcome_;");
  out_.close();
}

// A set-up that calls the tests, and so is still there to clean up after them.
void CppPrinter::print_surroundings(const std::string& variables) {
  out_.space();
  out_.add("// Each test starts with the variables as they were last kept.");
  out_.add(fmt::format("decltype(std::make_tuple({})) kept_;", variables));
  out_.add(fmt::format("void keep_variables() {{\n  kept_ = std::make_tuple({});\n}}", variables));
  out_.add(fmt::format("hag::Result<void> start_test() {{\n  std::tie({}) = kept_;\n  return {{}};\n}}",
                       variables));
  const Case& top = *outline_.set_up;
  enter_scope();
  read_names_ = ir::variables_in(recording_.flow);
  open_case(top, "hag::Result<void> set_up(const std::function<void()>& tests_)");
  print_new_page();
  const std::string no_soft_failures = has_soft_checks_ ? helpers_.use("soft_checks") + " = {};" : "";
  if (has_soft_checks_) out_.add(no_soft_failures);
  print_with_fixtures([&] {
    out_.open("const hag::Result<void> made_ = [&]() -> hag::Result<void> {");
    print_top_level(top);
    out_.add(has_soft_checks_ ? "HAG_TRY(soft_checks);\nkeep_variables();\ntests_();\n" + no_soft_failures
                              : "keep_variables();\ntests_();");
    out_.add("return start_test();");
    out_.close("}();");
    out_.add("hag::Result<void> outcome_;");
    print_hooks("after all", outline_.after_all, "outcome_");
    out_.add(has_soft_checks_
                 ? fmt::format("return made_ ? {}(outcome_, soft_checks) : made_;", helpers_.use("worse"))
                 : "return made_ ? outcome_ : made_;");
  });
  out_.close();
  leave_scope();
}

// Each runs whatever came of those before it.
void CppPrinter::print_hooks(const std::string& title, const std::vector<const Flow*>& hooks,
                             const std::string& outcome) {
  for (const Flow* flow : hooks) {
    out_.add("// " + title);
    out_.open(fmt::format("{0} = {1}({0}, [&]() -> hag::Result<void> {{", outcome, helpers_.use("worse")));
    print(*flow);
    out_.add("return {};");
    out_.close("}());");
  }
}

}  // namespace hag::codegen
