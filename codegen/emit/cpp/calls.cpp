// C++ for calls: of the script's functions, built-in ones, a model, and the forms in forms.hpp.
#include <fmt/format.h>

#include <algorithm>

#include "codegen/emit/cpp/printer.hpp"
#include "runtime/core/verb_traits.hpp"

namespace hag::codegen {

using namespace ir;

namespace {

// Whether the first thing that it does with its page is to load another.
bool starts_with_load(const Function& function) {
  const auto first = std::ranges::find_if(
      function.flow, [](const Statement& statement) { return statement.as<std::monostate>() == nullptr; });
  const Act* act = first != function.flow.end() ? first->as<Act>() : nullptr;
  if (act == nullptr || has_trait(act->verb, Trait::opens_tab)) return false;
  const Term* address = operand_of(*act, OperandRole::address);
  return address != nullptr && !has_part(*address, [](const Term& part) {
           return part.as<Read>() != nullptr || part.as<CallTerm>() != nullptr;
         });
}

}  // namespace

std::string CppPrinter::builtin_call(const stdlib::Builtin& builtin, const CallTerm& call) {
  if (builtin.needs_page() && !has_page_) refuse(fmt::format("`{}` in a param's default", call.name));
  std::vector<std::string> arguments(builtin.needs_page() ? 1 : 0, "page");
  for (const Term& argument : call.arguments) arguments.push_back(argument_of(argument, Shape::any));
  return fmt::format("fn::{}({})", call.name, listed(arguments));
}

std::string CppPrinter::function_call(const CallTerm& call) {
  const std::vector<std::string>& parameters = outline_.function_named(call.name)->parameters;
  std::vector<std::string> arguments = {"page"};
  for (size_t at = 0; at < std::min(parameters.size(), call.arguments.size()); ++at)
    arguments.push_back(argument_of(call.arguments[at], outline_.shape_of_variable(parameters[at])));
  return function_names_.at(call.name) + "(" + listed(arguments) + ")";
}

std::string CppPrinter::model_call(const CallTerm& call) {
  const auto& given = std::get<ObjectTerm>(call.arguments.at(1).form);
  std::vector<std::string> options;
  if (const Term* scope = option_of(given, "scope")) options.push_back(".scope = " + target_of(*scope));
  if (const Term* type = option_of(given, "type"))
    options.push_back(".type = *hag::parse_value(" + code_of(*type).text + ")");
  if (const Term* most = option_of(given, "max_steps"))
    options.push_back(fmt::format(
        fmt::runtime(most->as<Value>() != nullptr ? ".max_steps = {}" : ".max_steps = static_cast<int>({})"),
        code_of(*most).text));
  for (const char* name : {"visual", "within"}) {
    if (const Term* value = option_of(given, name))
      options.push_back(fmt::format(".{} = {}", name, code_of(*value).text));
  }
  std::vector<std::string> arguments = {"page", code_as(call.arguments[0], Shape::text).text};
  if (!options.empty()) arguments.push_back("{" + listed(options) + "}");
  return fmt::format("agent.{}({})", call.name.substr(1), listed(arguments));
}

// The order in which a call's arguments are worked out is not fixed, so the items come first, apart.
std::string CppPrinter::parallel_call(const CallTerm& call) {
  const std::vector<Term>& given = call.arguments;
  enter_scope();
  const std::string items = temporary("items");
  const std::string list = code_of(given.at(0)).text;
  std::vector<std::string> arguments = {"page", items, code_of(given.at(1)).text};
  const std::string item = temporary("item");
  alias(form::given, item);
  std::string body = "return " + code_of(given.at(2)).text + ";";
  // A worker's page shows what its last item left.
  if (!starts_with_load(*outline_.function_named(given[2].as<CallTerm>()->name)))
    body.insert(0, "if (HAG_TRY(page.url()) != \"about:blank\") HAG_TRY(page.open(\"about:blank\"));\n");
  arguments.push_back(
      fmt::format("[&](hag::Page& page, const hag::Value& {}) {{\n  return {}([&]() -> "
                  "hag::Result<hag::Value> {{\n    {}\n  }});\n}}",
                  item, helpers_.use("result_in"), nested(nested(body))));
  if (given.size() > 3) {
    arguments.push_back(fmt::format("{}({})", helpers_.use("basis_of"),
                                    listed({code_of(given[3]).text, code_of(given[4]).text})));
  }
  leave_scope();
  return fmt::format("[&]() -> hag::Result<hag::Value> {{\n  const hag::Value {} = {};\n  return {};\n}}()",
                     items, nested(list), nested("parallel_for(" + listed(arguments) + ")"));
}

// Empty for a name that is no such form.
std::string CppPrinter::form_call(const CallTerm& call) {
  const std::vector<Term>& given = call.arguments;
  const auto code = [&](size_t at) { return code_of(given.at(at)).text; };
  const auto schema = [&](size_t at) { return code_of(term_of(schema_in(given.at(at)))).text; };
  const auto called = [](std::string_view function, const std::vector<std::string>& arguments) {
    return fmt::format("{}({})", function, listed(arguments));
  };
  const auto giving = [&](const std::string& head, size_t at) {
    return fmt::format("{} -> hag::Result<hag::Value> {{\n  return {};\n}}", head, nested(code(at)));
  };
  if (call.name == form::within)
    return called("with_limit", {"page", code_as(given.at(0), Shape::duration).text, giving("[&]()", 1)});
  if (call.name == form::fit)
    return called("fit_answer", {code(0), schema(1), code_as(given.at(2), Shape::boolean).text});
  if (call.name == form::assign)
    return called("hag::builtins::assign", {name_of(given.at(1).as<Variable>()->name), code(0)});
  if (call.name == form::check_arguments) return called("check_arguments", {code(0), schema(1)});
  if (call.name == form::connect) return called(helpers_.use("connect_once"), {"agent", code(0), code(1)});
  if (call.name == form::call_tool)
    return called("agent.call", {"page", code(0), "HAG_TRY(as<hag::Value::Object>(" + code(1) + "))"});
  if (call.name == form::parallel) return parallel_call(call);
  if (call.name != form::offer) return "";
  enter_scope();
  const std::string arguments = temporary("given");
  alias(form::given, arguments);
  const std::string action = giving("[](hag::Page& page, const hag::Value& " + arguments + ")", 3);
  leave_scope();
  return called(helpers_.use("offer_once"),
                {"agent", "{" + listed({code(0), code(1), schema(2)}) + "}", action});
}

Code CppPrinter::code_for(const CallTerm& call) {
  if (outline_.function_named(call.name) != nullptr) {
    const Code code = tried(function_call(call));
    return outline_.shape_of_result(call.name) == Shape::unknown ? Code{"(" + code.text + ", hag::Value())"}
                                                                 : code;
  }
  if (call.name.starts_with(model_call_mark))
    return {tried(model_call(call)).text + (call.name == "@ai" || call.name == "@perform" ? ".answer" : "")};
  const stdlib::Builtin* builtin = outline_.builtin_named(call.name);
  if (builtin == nullptr) {
    const Shape shape = outline_.shape_of({call});
    if (call.name == form::fit && outline_.surely_fits(call)) return code_of(call.arguments[0]);
    const std::string attempt = form_call(call);
    if (attempt.empty()) return refuse("`" + call.name + "`");
    return is_dynamic(shape) ? tried(attempt)
                             : tried(fmt::format("as<{}>({})", type_of(shape), tried(attempt).text));
  }
  Code code = tried(builtin_call(*builtin, call));
  if (outline_.has_marks) {
    const bool is_from_outside = builtin->needs_page() || builtin->effect == stdlib::Builtin::Effect::reads;
    return is_from_outside && is_dynamic(outline_.shape_of_result(*builtin)) ? noticed(code) : code;
  }
  return builtin->returns.item_type ? Code{helpers_.use("list_of") + "(" + code.text + ")"} : code;
}

}  // namespace hag::codegen
