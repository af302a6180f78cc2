// A whole file of Playwright tests, and its blocks.
#include <fmt/format.h>
#include <re2/re2.h>

#include <array>

#include "codegen/emit/comments.hpp"
#include "codegen/emit/playwright/patterns.hpp"
#include "codegen/emit/playwright/printer.hpp"
#include "codegen/emit/playwright/writer.hpp"
#include "embedded/page_clock.hpp"
#include "embedded/page_extension.hpp"
#include "embedded/page_hooks.hpp"
#include "embedded/page_plain.hpp"
#include "embedded/page_script.hpp"
#include "embedded/page_tracker.hpp"
#include "embedded/playwright_checkpoints.hpp"
#include "embedded/playwright_driver.hpp"
#include "embedded/playwright_files.hpp"
#include "embedded/playwright_fixtures.hpp"
#include "embedded/playwright_locators.hpp"
#include "embedded/playwright_network.hpp"
#include "embedded/playwright_numbers.hpp"
#include "embedded/playwright_page.hpp"
#include "embedded/playwright_pager.hpp"
#include "embedded/playwright_parallel.hpp"
#include "embedded/playwright_reads.hpp"
#include "embedded/playwright_screenshots.hpp"
#include "embedded/playwright_sessions.hpp"
#include "embedded/playwright_steps.hpp"
#include "embedded/playwright_surroundings.hpp"
#include "embedded/playwright_tabs.hpp"
#include "embedded/playwright_times.hpp"
#include "embedded/playwright_values.hpp"
#include "runtime/browser/steps/verbs.hpp"

namespace hag::codegen {
namespace {

using namespace ir;

// Keywords, and the globals that the file uses.
constexpr std::string_view taken_in_typescript =
    " AbortSignal BigInt CDPSession Extras Function Headers Intl Stub Symbol URLSearchParams WeakMap WeakSet"
    " consoleOf devtoolsOf extrasOf fetch parseInt requestsGiven requestsOf setTimeout stubsOf"
    " browserDevtools setStubs messagesGiven messagesOf preludesOf zonesOf"
    " Array Boolean Browser BrowserContext Buffer Date JSON Map Set TextDecoder TypeError URL baseExpect "
    "browser kept_ fingerprints_ ElementHandle Error Frame Infinity Locator Math NaN Number Object Page "
    "Promise Proxy Record "
    "RegExp "
    "String"
    " arguments async await break case catch class console const continue debugger default delete do document"
    " else encodeURIComponent enum eval expect export exports extends false finally for function "
    "getSelection if"
    " implements import in instanceof interface let module new null package page private process protected"
    " outside_ parent_ tab_ public require return row_ static super switch test this throw true try typeof "
    "undefined "
    "var void while"
    " with yield ";

// It may go into a password field, and a constant stands in the file anyway.
bool types_computed_text(const Flow& flow) {
  return any_statement(flow, [](const Statement& statement) {
    const Term* text =
        statement.as<Act>() != nullptr ? operand_of(*statement.as<Act>(), OperandRole::text) : nullptr;
    return text != nullptr && text->as<Value>() == nullptr;
  });
}

bool cleans_up(const Flow& flow) {
  return any_statement(flow, [](const Statement& statement) {
    if (const auto* attempt = statement.as<Try>()) return attempt->finally.has_value();
    const auto* block = statement.as<Block>();
    return block != nullptr &&
           (block->kind == Block::Kind::after_each || block->kind == Block::Kind::after_all);
  });
}

// The helpers have marks that stand for parts of hag's own code.
std::string with_own_code(std::string helpers) {
  const std::string_view pager = embedded::playwright_pager;
  const std::array<std::pair<std::string_view, std::string>, 8> parts = {{
      {"NUMBER_PATTERNS", number_patterns_literal()},
      {"PAGER_SOURCE\n", std::string(pager.substr(pager.find("function signsOfMore")))},
      {"HOOKS_SOURCE", typescript_literal(embedded::page_hooks)},
      {"TRACKER_SOURCE", typescript_literal(embedded::page_tracker)},
      {"CLOCK_SOURCE", typescript_literal(embedded::page_clock)},
      {"PLAIN_SOURCE", typescript_literal(embedded::page_plain)},
      {"SCRIPT_SOURCE", typescript_literal(embedded::page_script)},
      {"EXTENSION_SOURCE", typescript_literal(embedded::page_extension)},
  }};
  for (const auto& [mark, code] : parts) {
    if (const size_t at = helpers.find(mark); at != std::string::npos) helpers.replace(at, mark.size(), code);
  }
  return helpers;
}

}  // namespace

PlaywrightPrinter::PlaywrightPrinter(const Recording& recording)
    : Printer(
          recording,
          {"Playwright",
           {embedded::playwright_fixtures, embedded::playwright_page, embedded::playwright_driver,
            embedded::playwright_locators, embedded::playwright_reads, embedded::playwright_steps,
            embedded::playwright_tabs, embedded::playwright_sessions, embedded::playwright_values,
            embedded::playwright_numbers, embedded::playwright_files, embedded::playwright_times,
            embedded::playwright_network, embedded::playwright_surroundings, embedded::playwright_parallel,
            embedded::playwright_checkpoints, embedded::playwright_screenshots},
           taken_in_typescript,
           "let",
           "return;"}),
      has_fixtures_(outline_.has_fixtures || outline_.surrounds_tests || cleans_up(recording.flow)),
      is_page_shared_(has_fixtures_ || (!outline_.functions.empty() &&
                                        std::ranges::any_of(outline_.verbs,
                                                            [](const std::string& verb) {
                                                              return has_trait(verb, Trait::changes_tab);
                                                            }))),
      masks_(has_secrets() || types_computed_text(recording.flow)) {}

std::string_view PlaywrightPrinter::type_of(Shape shape) {
  constexpr std::array types = {"void",   "string", "number", "boolean", "any",
                                "RegExp", "Target", "any[]",  "any",     "any"};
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
  const auto* call = term.as<CallTerm>();
  // What needs these is refused.
  if (call != nullptr && (call->name == form::connect || call->name == form::offer)) return;
  const bool is_own = call != nullptr && outline_.function_named(call->name) != nullptr;
  const Code code = is_own ? function_call(*call) : code_of(term);
  out_.add((call != nullptr || code.text.starts_with("await ") ? code.text : "void " + code.receiver()) +
           ";");
}

void PlaywrightPrinter::print_action(const std::string& head, const Flow& flow) {
  print_callback(head + ", async () => {", flow, "});");
}

// Functions find the page in its one variable, so that has to be the session's for a while.
void PlaywrightPrinter::print_shared_session(const Block& block, const std::string& name) {
  const std::string outer = temporary("ownPage");
  const std::string apart = temporary("apart");
  out_.add(fmt::format("const {} = page;", outer));
  print_callback(fmt::format("await {}(page, {}, async ({}) => {{\n  page = {};", helpers_.use("session"),
                             name, apart, apart),
                 block.flow, fmt::format("}}).finally(() => (page = {}));", outer));
}

void PlaywrightPrinter::print(const Block& block) {
  if (block.kind == Block::Kind::context) return print_context(block);
  if (block.kind == Block::Kind::clean_up)
    return print_later(helpers_.use("cleanUp") + "(", block.flow, "});");
  const std::string head = block.kind == Block::Kind::task         ? as_printed(block.head).text
                           : block.kind == Block::Kind::while_loop ? code_as(block.head, Shape::boolean).text
                                                                   : code_of(block.head).text;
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
    case Block::Kind::session:
      if (is_page_shared_) return print_shared_session(block, head);
      return print_callback(
          fmt::format("await {}(page, {}, async (page) => {{", helpers_.use("session"), head), block.flow,
          "});");
    case Block::Kind::test:
      refuse("a test inside a block");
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
        shape == Shape::locator ? fmt::format("await {}(page, {})", helpers_.use("matchesOf"), head)
        : shape == Shape::list  ? head
                                : fmt::format("await {}(page, {})", helpers_.use("itemsOf"), head);
    out_.open(fmt::format(
        "for {}({} {} of {}) {{", operation_in(block.head, "every page") != nullptr ? "await " : "",
        outline_.reassigned.contains(block.name) ? "let" : "const", declare(block.name), items));
  } else {
    out_.open("while (" + head + ") {");
  }
  print_loop_body(block.flow);
  out_.close();
  leave_scope();
}

void PlaywrightPrinter::print(const Try& attempt) {
  if (attempt.finally) return print_finally(attempt);
  out_.open("try {");
  print(attempt.flow);
  enter_scope();
  const std::string error = attempt.error.empty() ? temporary("error") : declare(attempt.error);
  out_.reopen("} catch (" + error + ": any) {");
  out_.add(fmt::format("if (!{0}({1})) throw {1};", helpers_.use("isFailure"), error));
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
  origin_ = input.origin;
  if (!input.fallback) return fmt::format("{}({})", helpers_.use("setting"), typescript_literal(variable));
  const std::string fallback = code_of(*input.fallback).as(Binding::comparison);
  const Shape shape = outline_.shape_of(*input.fallback);
  if (shape == Shape::text || input.fallback->is_null())
    return fmt::format("process.env.{} ?? {}", variable, fallback);
  return fmt::format("{}({}, {})", helpers_.use("settingLike"), typescript_literal(variable), fallback);
}

void PlaywrightPrinter::print_inputs(const Case& one) {
  is_top_level_ = true;
  result_ = Shape::unknown;
  for (const Input* input : one.inputs) {
    const std::string value = input_value(*input);
    out_.add(introduce(input->name) + value + ";");
  }
  for (const Term& address : trusted_addresses(one))
    out_.add(helpers_.use("trustHostOf") + "(" + as_printed(address).text + ");");
  out_.space();
  print_top_level(one);
}

void PlaywrightPrinter::print_case(const Case& one, const std::string& title) {
  const std::string row = one.setting("rows") != nullptr ? name_of(one.test->name) : "";
  enter_scope();
  const std::string fixture = is_page_shared_ ? temporary("firstTab") : "";
  out_.open(fmt::format("test({}, async ({{ page{} }}) => {{", title, is_page_shared_ ? ": " + fixture : ""));
  if (is_page_shared_) out_.add("page = " + fixture + ";");
  print_inputs(one);
  if (!row.empty()) alias(one.test->name, row);
  if (const Term* within = one.setting("within")) out_.add("test.setTimeout(" + milliseconds(*within) + ");");
  print_hooks(clean_ups_of(one));
  print_test(one);
  wind_down();
  out_.close("});");
  leave_scope();
}

// Playwright has to know its tests before it runs any, so their rows cannot wait for anything.
void PlaywrightPrinter::print_rows(const Case& one, const Term& rows) {
  const size_t start = out_.text().size();
  enter_scope();
  out_.open("{");
  print_inputs(one);
  const std::string all = code_of(rows).text;
  const std::string index = temporary("index");
  out_.open(fmt::format("for (let [{}, {}] of {}({})) {{", index, declare(one.test->name),
                        helpers_.use("numbered"), all));
  const std::string title = code_of(one.test->head).as(Binding::sum) + " + ` (${" + index + " + 1})`";
  if (outline_.set_up || (out_.text().substr(start) + title).find("await ") != std::string::npos)
    refuse("a test whose rows need the page, a function or code outside the tests");
  print_case(one, title);
  out_.close();
  out_.close();
  leave_scope();
}

void PlaywrightPrinter::print_test_of(const Case& one, std::string_view name) {
  out_.space();
  const int retries = retries_of(one);
  const Term* options = computed_options_of(one);
  const bool is_described = retries > 0 || options != nullptr;
  // Playwright would run the tests before it again.
  if (is_described && recording_.has_tests_in_order) refuse("`retries` among `tests in order`");
  if (is_described) out_.open("test.describe(() => {");
  if (retries > 0) out_.add(fmt::format("test.describe.configure({{ retries: {} }});", retries));
  if (options != nullptr) {
    enter_scope();
    out_.open("{");
    print_inputs(one);
    out_.add("test.describe.configure({ retries: " + helper_call("retriesIn", {*options}).text + " });");
    out_.close();
    leave_scope();
  }
  if (const Term* rows = one.setting("rows")) {
    print_rows(one, *rows);
  } else {
    // Playwright takes no two tests of one name.
    const std::string title = title_of(one, name);
    const int rank = ++title_ranks_[title];
    print_case(one, typescript_literal(rank == 1 ? title : fmt::format("{} ({})", title, rank)));
  }
  if (is_described) out_.close("});");
}

Result<std::string> PlaywrightPrinter::file(std::string_view name) {
  if (is_page_shared_ || !outline_.shared.empty()) out_.space();
  if (is_page_shared_) out_.add("let page: Page;");
  for (const std::string& shared : outline_.shared)
    out_.add(fmt::format("let {}: {};", name_of(shared), type_of(outline_.shape_of_variable(shared))));
  may_be_limited_ = outline_.has_limited_values;
  for (const Statement* function : outline_.functions) print_function(*function->as<Function>());
  may_be_limited_ = false;
  if (outline_.set_up) print_set_up();
  if (recording_.has_tests_in_order) out_.open(R"(test.describe.serial("in order", () => {)");
  for (const Case& one : outline_.cases) print_test_of(one, name);
  if (recording_.has_tests_in_order) out_.close("});");

  // The helpers keep the dialogs of all contexts together.
  origin_.clear();
  if (helpers_.is_used("inContext") && helpers_.is_used("dialogs"))
    refuse("`context` in a script that uses dialogs");
  helpers_.use("limits");
  if (masks_) helpers_.use("maskErrors");
  if (RE2::PartialMatch(out_.text(), R"([:<] ?Target\b)")) helpers_.use("Target");
  std::string seen;
  for (const std::string& json : fingerprints_) seen += "  " + typescript_literal(json) + ",\n";
  const std::string body = with_own_code(helpers_.used_source()) +
                           (seen.empty() ? "" : "\nconst fingerprints_ = [\n" + seen + "];\n") + out_.text();
  std::vector<std::string> imports = {"expect as baseExpect", "test"};
  for (const std::string type :
       {"Browser", "BrowserContext", "CDPSession", "ElementHandle", "Frame", "Locator", "Page"}) {
    if (RE2::PartialMatch(body, "[:|<[] ?" + type + R"(\b)")) imports.push_back("type " + type);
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
