// A whole file of C++: a program, or tests for Catch2.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "codegen/emit/comments.hpp"
#include "codegen/emit/cpp/printer.hpp"
#include "codegen/emit/cpp/writer.hpp"
#include "embedded/cpp_helpers.hpp"
#include "runtime/browser/steps/verbs.hpp"

namespace hag::codegen {
namespace {

using namespace ir;

// Keywords, macros of the C library, the names in <hag/builtins.hpp>, and the file's own.
constexpr std::string_view taken_in_cpp =
    " Function ItemBody LoopBasis as_attempt in_turn parallel_for"
    " agent alignas alignof and and_eq as asm assert auto bitand bitor bool break browser calculate"
    " case catch char char8_t char16_t char32_t class co_await co_return co_yield compare compl concept const"
    " const_cast consteval constexpr constinit continue decltype default delete do double dynamic_cast else"
    " enum errno explicit export extern false float fn for friend goto hag if inline int item linux long main"
    " mutable namespace new noexcept not not_eq nullptr operator options or or_eq page private protected"
    " public register reinterpret_cast requires return run seen short signed size_t sizeof static"
    " static_assert static_cast std stderr stdin stdout struct switch template this thread_local throw tl"
    " to_text true try typedef typeid typename typeof union unix unsigned using virtual void volatile wchar_t"
    " while xor xor_eq every_page map_pages perform_optional session set_up start_test"
    " PageAction clean_up in_context keep_variables kept_ made_ outcome_ tests_ with_finally with_fixtures"
    " check_arguments fit_answer param_like fmod trust_host_of with_limit within ";

constexpr std::string_view catch2_include = R"(
#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif
)";

bool calls_model(const Flow& flow) {
  return any_statement(flow,
                       [](const Statement& statement) {
                         return statement.as<AiStep>() != nullptr ||
                                (statement.as<CallTerm>() != nullptr &&
                                 statement.as<CallTerm>()->name == form::connect);
                       }) ||
         any_term(flow, [](const Term& term) {
           return term.as<CallTerm>() != nullptr && term.as<CallTerm>()->name.starts_with(model_call_mark);
         });
}

bool opens_path(const Flow& flow) {
  return any_statement(flow, [](const Statement& statement) {
    const auto* act = statement.as<Act>();
    const Term* address = act != nullptr ? operand_of(*act, OperandRole::address) : nullptr;
    if (address == nullptr) return false;
    const std::vector<Term> pieces = pieces_of(*address);
    const Value start = pieces.empty() ? Value() : constant_of(pieces[0]).value_or(Value());
    return start.is(Value::Type::text) && start.as_text().find("://") == std::string::npos;
  });
}

bool has_fingerprints(const Flow& flow) {
  return any_statement(flow, [](const Statement& statement) {
    return statement.as<Act>() != nullptr &&
           std::ranges::any_of(statement.as<Act>()->clues,
                               [](const Clues& clues) { return !clues.fingerprint.is_null(); });
  });
}

}  // namespace

CppPrinter::CppPrinter(const Recording& recording, Frame frame)
    : Printer(recording, {"C++", {embedded::cpp_helpers}, taken_in_cpp, "bool", "return {};", true}),
      frame_(frame),
      heals_(has_fingerprints(recording.flow)),
      has_soft_checks_(any_statement(recording.flow, [](const Statement& statement) {
        return statement.as<Act>() != nullptr && option_of(statement.as<Act>()->with, "soft") != nullptr;
      })) {}

std::string CppPrinter::heading(std::string_view name) const {
  const std::string target = plain_name(name, "flow");
  const bool is_plain =
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.") ==
      std::string::npos;
  const std::string file =
      is_plain ? fmt::format("{}.cpp", name) : comment_text(fmt::format("[=[{}.cpp]=]", name));
  const bool is_test = frame_ == Frame::catch2;
  std::string lines =
      recording_.description.empty() ? "" : "// " + comment_text(recording_.description) + "\n//\n";
  lines += "// To build it with CMake:\n//   find_package(hag REQUIRED)\n";
  if (is_test) lines += "//   find_package(Catch2 REQUIRED)\n";
  lines += fmt::format("//   add_executable({} {})\n", target, file);
  lines += fmt::format("//   target_link_libraries({} PRIVATE hag::runtime{})\n", target,
                       is_test ? " Catch2::Catch2WithMain" : "");
  return lines;
}

// Those that the file calls, each with the type that the table gives its result.
std::string CppPrinter::builtin_declarations() {
  std::string lines;
  for (const auto& [name, builtin] : outline_.builtins) {
    const std::optional<Value::Type> item_type = builtin->returns.item_type;
    const std::string result = item_type && !outline_.has_marks
                                   ? fmt::format("std::vector<{}>", type_of(shape_of_type(item_type)))
                                   : std::string(type_of(outline_.shape_of_result(*builtin)));
    lines += fmt::format("const Function<{}> {}{{{}{}}};\n", result, name, cpp_literal(name),
                         has_secrets() && !builtin->needs_page() ? ", " + helpers_.use("secrets") : "");
  }
  return lines.empty() ? ""
                       : "\n// The built-in functions that the script calls.\nnamespace fn {\n" + lines +
                             "}  // namespace fn\n";
}

// Declares the parameters in the current scope.
std::string CppPrinter::signature(const Function& function) {
  std::vector<std::string> parameters = {"hag::Page& page"};
  for (const std::string& name : function.parameters) {
    const Shape shape = outline_.shape_of_variable(name);
    const bool is_copy =
        outline_.reassigned.contains(name) || shape == Shape::number || shape == Shape::boolean;
    parameters.push_back(
        fmt::format("{}{}{} {}", is_copy ? "" : "const ", type_of(shape), is_copy ? "" : "&", declare(name)));
  }
  return fmt::format("hag::Result<{}> {}({})", type_of(outline_.shape_of_result(function.name)),
                     function_names_.at(function.name), listed(parameters));
}

void CppPrinter::print_function(const Statement& statement) {
  const Function& function = *statement.as<Function>();
  read_names_ = variables_in(function.flow);
  result_ = outline_.shape_of_result(function.name);
  enter_scope();
  out_.space();
  if (!comment_text(statement.comment).empty()) out_.add("// " + comment_text(statement.comment));
  out_.open(signature(function) + " {");
  print(function.flow);
  if (!ends_in_return(function.flow)) out_.add(result_ == Shape::unknown ? "return {};" : "return nullptr;");
  out_.close();
  leave_scope();
  result_ = Shape::unknown;
}

// They come from the variables that `hag run` reads.
void CppPrinter::print_inputs(const Case& one) {
  has_page_ = false;
  for (const Input* input : one.inputs) {
    origin_ = input->origin;
    const bool is_text = !input->fallback || outline_.shape_of(*input->fallback) == Shape::text;
    std::vector<std::string> arguments = {cpp_literal(variable_for(input->name, input->is_secret))};
    if (input->fallback) arguments.push_back(code_of(*input->fallback).text);
    std::string value =
        fmt::format("HAG_TRY({}({}))", helpers_.use(is_text ? "setting" : "setting_like"), listed(arguments));
    const Shape shape = outline_.shape_of_variable(input->name);
    if (!is_text && shape < Shape::list) value = fmt::format("HAG_TRY(as<{}>({}))", type_of(shape), value);
    if (input->is_secret && outline_.has_marks)
      value = on_marks("declared", {cpp_literal(input->name), value});
    out_.add(introduce(input->name) + value + ";");
    if (input->is_secret && !outline_.has_marks) {
      out_.add(fmt::format("{}.add({}, {});", helpers_.use("secrets"), cpp_literal(input->name),
                           as_printed({Variable{input->name}}).text));
    }
  }
  has_page_ = true;
  for (const Term& address : trusted_addresses(one))
    out_.add("trust_host_of(" + as_printed(address).text + ");");
}

void CppPrinter::print_new_page() {
  const bool needs_base_url =
      opens_path(recording_.flow) ||
      std::ranges::any_of(outline_.builtins, [](const auto& called) { return called.second->needs_page(); });
  out_.add("hag::PageOptions options;");
  if (needs_base_url)
    out_.add(fmt::format("options.base_url = HAG_TRY({}(\"HAG_BASE_URL\", \"\"));", helpers_.use("setting")));
  if (outline_.builtins.contains("looks_like")) {
    out_.add(fmt::format(R"(options.baselines.updates = {}("HAG_UPDATE_SCREENSHOTS") == "1";)",
                         helpers_.use("setting")));
  }
  if (has_secrets()) out_.add("options.secrets = " + helpers_.use("secrets") + ";");
  if (heals_) out_.add("options.listener = " + helpers_.use("report_heal") + ";");
  out_.add("const hag::Browser browser = HAG_TRY(hag::Browser::start());");
  out_.add("hag::Page page = HAG_TRY(browser.new_page(options));");
  for (const auto& [name, builtin] : outline_.builtins) {
    if (builtin->prepare != nullptr) out_.add(fmt::format("fn::{}.prepare(page);", name));
  }
}

// Up to where the page is made. The caller leaves the scope.
void CppPrinter::open_case(const Case& one, const std::string& signature) {
  for (const Input* input : one.inputs) {
    if (input->is_secret) read_names_.insert(input->name);
  }
  is_top_level_ = true;
  out_.space();
  out_.open(signature + " {");
  if (outline_.set_up && one.test != nullptr) out_.add("HAG_TRY(start_test());");
  print_inputs(one);
  out_.space();
}

// The test, and then each `after each`, whatever came of those before it.
void CppPrinter::print_parts(const Case& one) {
  const Term* within = one.setting("within");
  if (within == nullptr && !one.has_clean_up()) {
    print_test(one);
    return out_.add(has_soft_checks_ ? "return soft_checks;" : "return {};");
  }
  const std::string outcome = temporary("outcome");
  const std::string start =
      within != nullptr ? fmt::format("within(page, {}, ", code_as(*within, Shape::duration).text) : "";
  out_.open(fmt::format("hag::Result<void> {} = {}[&]() -> hag::Result<void> {{", outcome, start));
  print_test(one);
  out_.add("return {};");
  out_.close(within != nullptr ? "});" : "}();");
  print_hooks("after each", clean_ups_of(one), outcome);
  out_.add(has_soft_checks_ ? fmt::format("return {}({}, soft_checks);", helpers_.use("worse"), outcome)
                            : "return " + outcome + ";");
}

void CppPrinter::print_case(const Case& one, const std::string& name) {
  enter_scope();
  read_names_ = one.test != nullptr ? variables_in(one.test->flow) : std::set<std::string>();
  for (const Statement* statement : one.statements) read_names_.merge(variables_in({*statement}));
  const bool has_rows = one.setting("rows") != nullptr;
  const std::string row = has_rows ? temporary(one.test->name) : "";
  open_case(one, fmt::format("hag::Result<void> {}({})", name, has_rows ? "hag::Value " + row : ""));
  print_new_page();
  if (has_soft_checks_) out_.add(helpers_.use("soft_checks") + " = {};");
  out_.space();
  print_with_fixtures([&] {
    print_top_level(one);
    if (has_rows) alias(one.test->name, row);
    print_parts(one);
  });
  out_.close();
  leave_scope();
}

std::string CppPrinter::print_run(const Case& one, std::string_view name) {
  const std::string function =
      one.test == nullptr ? "run" : temporary("test_" + plain_name(title_of(one, name), "case"));
  print_case(one, function);
  const Term* rows = one.setting("rows");
  std::string call = function + (rows != nullptr ? "(row)" : "()");
  if (const int retries = retries_of(one); retries > 0)
    call = fmt::format("{}({}, [&] {{ return {}; }})", helpers_.use("retry"), retries + 1, call);
  if (const Term* options = computed_options_of(one)) {
    call = fmt::format("{}({}(), [&] {{ return {}; }})", helpers_.use("with_options"),
                       print_source(one, "options_of_" + function, *options), call);
  }
  if (recording_.has_tests_in_order)
    call = fmt::format("{}([&] {{ return {}; }}, keep_variables)", helpers_.use("in_order"), call);
  if (rows == nullptr) return call;
  return fmt::format("{}({}(),{}[](const hag::Value& row) {{ return {}; }})", helpers_.use("each_row"),
                     print_source(one, "rows_of_" + function, *rows), gap, call);
}

// Prints a function that computes a part of the test's first line, and gives its name.
std::string CppPrinter::print_source(const Case& one, const std::string& name, const Term& value) {
  std::string source = temporary(name);
  enter_scope();
  read_names_.clear();
  open_case(one, fmt::format("hag::Result<hag::Value> {}()", source));
  if (!outline_.is_plain(value)) print_new_page();
  print_top_level(one);
  out_.add("return " + code_of(value).text + ";");
  out_.close();
  leave_scope();
  return source;
}

std::string CppPrinter::entry_points(std::string_view name, const std::vector<std::string>& cases) {
  // An error may quote a value.
  const auto outcome = [&](const std::string& one) {
    return has_secrets() ? fmt::format("{}({})", helpers_.use("masked"), one) : one;
  };
  SourceText source;
  if (frame_ == Frame::program) {
    std::vector<std::string> runs;
    runs.reserve(cases.size());
    for (size_t at = 0; at < cases.size(); ++at) {
      const std::string title = title_of(outline_.cases[at], "");
      runs.push_back(fmt::format("{}({}{})", helpers_.use("report"), outcome(cases[at]),
                                 title.empty() ? "" : fmt::format(",{}{}", gap, cpp_literal(title))));
    }
    source.open("\nint main() {");
    const std::string worst = runs.size() == 1 ? runs[0] : "std::max({" + listed(runs) + "})";
    if (outline_.surrounds_tests) {
      source.add(fmt::format("int status = 0;\nconst auto tests = [&] {{ status = {}; }};", worst));
      source.add(fmt::format("const int own = report({});\nreturn std::max(status, own);",
                             outcome("set_up(tests)")));
    } else {
      source.add("return " + worst + ";");
    }
    source.close();
    return source.text();
  }
  // Catch2 may run any case alone and in any order, so each has all that it needs around it.
  const size_t together = recording_.has_tests_in_order ? cases.size() : 1;
  for (size_t at = 0; at < cases.size(); at += together) {
    source.open("\nTEST_CASE(" +
                cpp_literal(together > 1 ? std::string(name) : title_of(outline_.cases[at], name)) + ") {");
    if (outline_.surrounds_tests) {
      source.add("hag::Result<void> outcome;");
      source.open("const hag::Result<void> own = set_up([&] {");
      for (const std::string& one : std::span(cases).subspan(at, together))
        source.add(fmt::format("outcome = {}(outcome, {});", helpers_.use("worse"), one));
      source.close("});");
    }
    source.add(fmt::format("{}({});", helpers_.use("require"),
                           outcome(outline_.surrounds_tests ? "worse(outcome, own)" : cases[at])));
    source.close();
  }
  return source.text();
}

Result<std::string> CppPrinter::file(std::string_view name) {
  if (calls_model(recording_.flow))
    out_.add("\nhag::Agent agent;  // Its model is the one that HAG_MODEL names.");
  if (!outline_.shared.empty()) out_.space();
  for (const std::string& shared : outline_.shared) {
    out_.add(fmt::format(fmt::runtime(outline_.early.contains(shared) ? "std::optional<{}> {};" : "{} {};"),
                         type_of(outline_.shape_of_variable(shared)), name_of(shared)));
  }
  if (!outline_.functions.empty()) out_.space();
  for (const Statement* function : outline_.functions) {
    enter_scope();
    const Function& declared = *function->as<Function>();
    out_.add((outline_.called.contains(declared.name) ? "" : "[[maybe_unused]] ") + signature(declared) +
             ";");
    leave_scope();
  }
  for (const Statement* function : outline_.functions) print_function(*function);
  if (outline_.set_up) print_set_up();
  std::vector<std::string> cases;
  cases.reserve(outline_.cases.size());
  for (const Case& one : outline_.cases) cases.push_back(print_run(one, name));
  const std::string entries = entry_points(name, cases);
  const std::string builtins = builtin_declarations();

  const std::string seen = fingerprints_.empty() ? ""
                                                 : "\n// The elements as they were recorded. A step acts on "
                                                   "no other, and finds its own again if it moves.\n"
                                                   "namespace seen {\n" +
                                                       fingerprints_ + "}  // namespace seen\n";
  return unless_refused(
      fmt::format("{}#include <algorithm>\n#include <cmath>\n#include <cstdlib>\n#include "
                  "<hag/hag.hpp>\n#include <iostream>\n#include <mutex>\n{}\n"
                  "namespace {{\n\nusing namespace hag::builtins;\nusing namespace std::literals;\n"
                  "{}{}{}{}\n}}  // namespace\n{}",
                  heading(name), frame_ == Frame::catch2 ? catch2_include : "", helpers_.used_source(),
                  builtins, seen, out_.text(), entries));
}

Result<std::string> write_cpp(const Recording& recording, std::string_view name) {
  return CppPrinter(recording, CppPrinter::Frame::program).file(name);
}

Result<std::string> write_catch2(const Recording& recording, std::string_view name) {
  return CppPrinter(recording, CppPrinter::Frame::catch2).file(name);
}

}  // namespace hag::codegen
