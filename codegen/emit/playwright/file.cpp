// A whole file of Playwright tests, and its blocks.
#include <fmt/format.h>
#include <re2/re2.h>

#include <array>

#include "codegen/emit/comments.hpp"
#include "codegen/emit/playwright/printer.hpp"
#include "codegen/emit/playwright/writer.hpp"
#include "embedded/playwright_helpers.hpp"
#include "runtime/browser/steps/verbs.hpp"

namespace hag::codegen {
namespace {

using namespace ir;

// Keywords, and the globals that the file uses.
constexpr std::string_view taken_in_typescript =
    " Array Boolean Error FrameLocator Infinity Locator Math NaN Number Object Page Promise Record RegExp "
    "String"
    " arguments async await break case catch class console const continue debugger default delete do document"
    " else encodeURIComponent enum eval expect export exports extends false finally for function "
    "getSelection if"
    " implements import in instanceof interface let module new null package page private process protected"
    " public require return row_ static super switch test this throw true try typeof undefined var void while"
    " with yield ";

// A click on an element, or a key such as Enter.
bool may_follow_link(std::string_view verb) {
  return (has_trait(verb, Trait::clicks) && operand_index(verb, OperandRole::target)) ||
         (has_trait(verb, Trait::strikes_keys) && operand_index(verb, OperandRole::key));
}

}  // namespace

PlaywrightPrinter::PlaywrightPrinter(const Recording& recording)
    : Printer(recording, {"Playwright", embedded::playwright_helpers, taken_in_typescript, "let", "return;"}),
      is_page_shared_(!outline_.functions.empty() &&
                      std::ranges::any_of(outline_.verbs, [](const std::string& verb) {
                        return has_trait(verb, Trait::changes_tab);
                      })) {}

std::string_view PlaywrightPrinter::type_of(Shape shape) {
  constexpr std::array types = {"void",   "string",  "number", "boolean", "number",
                                "RegExp", "Locator", "any[]",  "any",     "any"};
  return types.at(static_cast<size_t>(shape));
}

// A type keeps the compiler from taking an empty list or an object for all that it can be.
std::string PlaywrightPrinter::declaration(const std::string& name, const std::string& spelling) const {
  const Shape shape = outline_.shape_of_variable(name);
  return fmt::format("{} {}{}", outline_.reassigned.contains(name) ? "let" : "const", spelling,
                     shape < Shape::list ? "" : fmt::format(": {}", type_of(shape)));
}

void PlaywrightPrinter::print(const Fail& fail) {
  out_.add("throw new Error(" + typescript_literal(fail.message) + ");");
}

PlaywrightPrinter::Holder PlaywrightPrinter::holder_named(const std::string& name) const {
  return {"let " + name + ": any;", name + " !== undefined", name};
}

void PlaywrightPrinter::print_alone(const Term& term) {
  const Code code = code_of(term);
  out_.add((code.text.starts_with("await ") ? code.text : "void " + code.receiver()) + ";");
}

void PlaywrightPrinter::print_action(const std::string& head, const Flow& flow) {
  print_callback(head + ", async () => {", flow, "});");
}

void PlaywrightPrinter::print(const Block& block) {
  const std::string head =
      block.kind == Block::Kind::task ? as_printed(block.head).text : code_of(block.head).text;
  const auto awaits = [&](const std::string& helper) {
    return fmt::format("{}await {}(page", block.name.empty() ? "" : introduce(block.name),
                       helpers_.use(helper));
  };
  switch (block.kind) {
    case Block::Kind::retry:
      return print_action(fmt::format("await {}({}", helpers_.use("retry"), head), block.flow);
    case Block::Kind::download:
      return print_action(awaits("download"), block.flow);
    case Block::Kind::response:
      return print_action(awaits("response") + ", " + head, block.flow);
    case Block::Kind::test:
      refuse("a test inside a block");
      return;
    case Block::Kind::session:
      refuse("`session`");
      return;
    case Block::Kind::task:
      return print_action("await test.step(" + head, block.flow);
    default:
      break;
  }
  enter_scope();
  if (block.kind == Block::Kind::for_loop) {
    const Shape shape = outline_.shape_of(block.head);
    const std::string items =
        shape == Shape::locator ? fmt::format("await {}({})", helpers_.use("matchesOf"), head)
        : shape == Shape::list  ? head
                                : fmt::format("await {}({})", helpers_.use("itemsOf"), head);
    out_.open(fmt::format("for ({} {} of {}) {{", outline_.reassigned.contains(block.name) ? "let" : "const",
                          declare(block.name), items));
  } else {
    out_.open("while (" + head + ") {");
  }
  print_loop_body(block.flow);
  out_.close();
  leave_scope();
}

void PlaywrightPrinter::print(const Try& attempt) {
  out_.open("try {");
  print(attempt.flow);
  enter_scope();
  out_.reopen(attempt.error.empty() ? "} catch {" : "} catch (" + declare(attempt.error) + ": any) {");
  print(attempt.handler);
  out_.close();
  leave_scope();
}

void PlaywrightPrinter::print_function(const Function& function) {
  enter_scope();
  std::vector<std::string> parameters(is_page_shared_ ? 0 : 1, "page: Page");
  for (const std::string& name : function.parameters)
    parameters.push_back(fmt::format("{}: {}", declare(name), type_of(outline_.shape_of_variable(name))));
  result_ = outline_.shape_of_result(function.name);
  out_.space();
  out_.open(fmt::format("async function {}({}): Promise<{}> {{", function_names_.at(function.name),
                        listed(parameters), type_of(result_)));
  print(function.flow);
  if (result_ != Shape::unknown && !ends_in_return(function.flow)) out_.add("return null;");
  out_.close();
  leave_scope();
}

// It comes from the variable that `hag run` reads.
std::string PlaywrightPrinter::input_value(const Input& input) {
  const std::string variable = variable_for(input.name, input.is_secret);
  if (!input.fallback) return fmt::format("{}({})", helpers_.use("setting"), typescript_literal(variable));
  const std::string fallback = code_of(*input.fallback).as(Binding::comparison);
  const Shape shape = outline_.shape_of(*input.fallback);
  if (shape == Shape::duration || shape == Shape::pattern || shape == Shape::locator)
    return refuse(fmt::format("the default of the param `{}`", input.name)).text;
  if (shape == Shape::text || input.fallback->is_null())
    return fmt::format("process.env.{} ?? {}", variable, fallback);
  return fmt::format("JSON.parse(process.env.{} ?? \"null\") ?? {}", variable, fallback);
}

void PlaywrightPrinter::print_case(const Case& one, std::string_view name) {
  enter_scope();
  is_top_level_ = true;
  result_ = Shape::unknown;
  out_.space();
  const std::string fixture = is_page_shared_ ? temporary("firstTab") : "";
  out_.open(fmt::format("test({}, async ({{ page{} }}) => {{", typescript_literal(title_of(one, name)),
                        is_page_shared_ ? ": " + fixture : ""));
  if (is_page_shared_) out_.add("page = " + fixture + ";");
  for (const Input* input : one.inputs) {
    const std::string value = input_value(*input);
    out_.add(introduce(input->name) + value + ";");
  }
  out_.space();
  print(one);
  // Playwright would close a page that the last step has only begun to load.
  const Statement* last = one.statements.empty() ? nullptr : one.statements.back();
  if (one.test != nullptr && !one.test->flow.empty()) last = &one.test->flow.back();
  const Act* act = last != nullptr ? last->as<Act>() : nullptr;
  if (act != nullptr && may_follow_link(act->verb)) out_.add("await page.waitForLoadState();");
  out_.close("});");
  leave_scope();
}

Result<std::string> PlaywrightPrinter::file(std::string_view name) {
  if (is_page_shared_ || !outline_.shared.empty()) out_.space();
  if (is_page_shared_) out_.add("let page: Page;");
  for (const std::string& shared : outline_.shared)
    out_.add(fmt::format("let {}: {};", name_of(shared), type_of(outline_.shape_of_variable(shared))));
  for (const Statement* function : outline_.functions) print_function(*function->as<Function>());
  for (const Case& one : outline_.cases) print_case(one, name);

  const std::string body = helpers_.used_source() + out_.text();
  std::vector<std::string> imports;
  if (RE2::PartialMatch(body, R"(\bexpect[.(])")) imports.emplace_back("expect");
  imports.emplace_back("test");
  for (const std::string type : {"FrameLocator", "Locator", "Page"}) {
    if (RE2::PartialMatch(body, "[:|<] ?" + type + R"(\b)")) imports.push_back("type " + type);
  }
  const std::string description = comment_text(recording_.description);
  return unless_refused(fmt::format("{}import {{ {} }} from \"@playwright/test\";\n{}",
                                    description.empty() ? "" : "// " + description + "\n",
                                    fmt::join(imports, ", "), body));
}

Result<std::string> write_playwright(const Recording& recording, std::string_view name) {
  return PlaywrightPrinter(recording).file(name);
}

}  // namespace hag::codegen
