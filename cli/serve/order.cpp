#include "cli/serve/order.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/serve/openapi.hpp"
#include "cli/serve/problem.hpp"
#include "grammar/walk.hpp"
#include "interpreter/check/names.hpp"
#include "interpreter/runner/inputs.hpp"
#include "runtime/core/confinement.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"
#include "runtime/schema/schema.hpp"
#include "stdlib/builtins.hpp"
#include "stdlib/functions/functions.hpp"

namespace hag::cli::serve {
namespace {

using stdlib::Builtin;

Result<void> require_reach(Builtin::Reach reach) {
  if (reach == Builtin::Reach::files) return require_privilege(Privilege::files);
  return reach == Builtin::Reach::environment ? require_privilege(Privilege::environment) : Result<void>();
}

template <Builtin::Reach Reach>
Result<Value> withheld(const stdlib::BuiltinCall& /*call*/) {
  return tl::unexpected(require_reach(Reach).error());
}

Result<void> require_for(const grammar::Statement& statement) {
  constexpr auto file_verbs =
      std::to_array<std::string_view>({"upload", "screenshot", "pdf", "save session", "load session"});
  if (statement.as<grammar::McpServer>() != nullptr) return require_privilege(Privilege::processes);
  const auto* step = statement.as<grammar::StepStatement>();
  const bool uses_file = step != nullptr && std::ranges::count(file_verbs, step->step->verb) > 0;
  return uses_file ? require_privilege(Privilege::files) : Result<void>();
}

Result<void> require_for(const grammar::Expression& expression, const interpreter::Module& module,
                         const stdlib::Library& library) {
  if (const auto* awaited = expression.as<grammar::Awaited>(); awaited != nullptr && !awaited->url)
    return require_privilege(Privilege::files);
  const auto* call = expression.as<grammar::Call>();
  if (call == nullptr || module.functions.contains(call->function.text)) return {};
  const Builtin* builtin = library.find(call->function.text);
  return builtin != nullptr ? require_reach(builtin->reach) : Result<void>();
}

// A script should learn of these now, and not with half of its work done.
std::optional<grammar::Diagnostic> first_trespass(const interpreter::Module& module,
                                                  const stdlib::Library& library) {
  std::optional<grammar::Diagnostic> found;
  const auto note = [&](const Result<void>& allowed, grammar::Span span) {
    if (!allowed && !found)
      found = {allowed.error().message, module.script.source, span, allowed.error().hints};
    return !found;
  };
  const grammar::Visitor visitor{
      [&](const grammar::Statement& statement) { return note(require_for(statement), statement.span); },
      [&](const grammar::Expression& part) { return note(require_for(part, module, library), part.span); }};
  for (const grammar::Statement& statement : module.script.statements) grammar::walk(statement, visitor);
  return found;
}

Result<void> check_address(const Value& order, std::string_view field) {
  if (order[field].is_null()) return {};
  const std::optional<net::Url> url = net::parse_typed_url(order[field].as_text());
  if (!url) return usage_error(fmt::format("`{}` is not a URL", field));
  return require_loadable(url->text());
}

Result<void> check_fields(const Value& order) {
  const bool is_script = !order["script"].is_null();
  if (is_script == !order["objective"].is_null())
    return usage_error("a job is an object with either a `script` or an `objective`");
  HAG_TRY(check_against(is_script ? "ScriptOrder" : "ObjectiveOrder", order));
  HAG_TRY(check_address(order, is_script ? "base_url" : "start_url"));
  if (!is_script && trimmed(order["objective"].as_text()).empty()) return usage_error("`objective` is blank");
  if (!order["schema"].is_null()) HAG_TRY(schema::check_schema(order["schema"]));
  std::set<std::string> names;
  for (const Value& item : order["inventory"].list_or_empty()) {
    const std::string name = interpreter::as_name(item["name"].as_text());
    if (!names.insert(lower_ascii(name)).second)
      return usage_error(fmt::format("two items of `inventory` are named `{}`", name));
  }
  return {};
}

}  // namespace

stdlib::Library confined_library(const std::vector<std::string>& servers) {
  using enum Builtin::Reach;
  stdlib::Library library = stdlib::library();
  for (Builtin& builtin : library.functions) {
    if (require_reach(builtin.reach)) continue;
    if (builtin.reach == files) builtin.call = withheld<files>;
    if (builtin.reach == environment) builtin.call = withheld<environment>;
  }
  if (require_privilege(Privilege::processes)) library.servers = servers;
  return library;
}

tl::expected<interpreter::Program, grammar::Diagnostic> load_submitted(std::string script,
                                                                       const stdlib::Library& library) {
  // With no .hag at the end of its name, it has no lock.
  auto program = interpreter::load_program("script", std::move(script), library);
  if (!program) return tl::unexpected(program.error().front());
  for (const auto& module : program->modules) {
    if (library.modules.contains(module->source().name())) continue;
    if (auto trespass = first_trespass(*module, library)) return tl::unexpected(std::move(*trespass));
  }
  return std::move(*program);
}

Value find_problem(const Value& order, const stdlib::Library& library) {
  if (const Result<void> fits = check_fields(order); !fits) return problem_of(fits.error());
  if (order["script"].is_null()) return {};
  const auto program = load_submitted(order["script"].as_text(), library);
  if (!program) return problem_of(program.error());
  if (order["params"].is_null()) return {};
  const std::vector<std::string> declared = interpreter::param_names(*program);
  const std::set<std::string> known(declared.begin(), declared.end());
  for (const auto& [name, value] : order["params"].as_object()) {
    if (known.contains(name)) continue;
    return problem_of(Error{ErrorKind::usage, fmt::format("the script has no param `{}`", name),
                            did_you_mean(name, declared)});
  }
  return {};
}

}  // namespace hag::cli::serve
