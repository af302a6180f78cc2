#include "runtime/browser/setup/preludes.hpp"

#include <fmt/format.h>

#include <hag/json.hpp>

#include "runtime/browser/context/bindings.hpp"
#include "runtime/browser/setup/requests.hpp"

namespace hag::browser {
namespace {

constexpr size_t max_init_scripts = 100;

// The scripts share one source, so a mistake in one would silence them all.
Result<void> check_syntax(Context& context, const InitScript& script, const Deadline& deadline) {
  std::string names;
  for (const auto& value : script.values) names += declaration_of(value.first, nullptr);
  const std::string probe =
      fmt::format("void new Function({});", dump_value(script.code)) + fmt::format("{{{}}}", names);
  const protocol::Evaluation parsed =
      HAG_TRY(context.driver().evaluate(HAG_TRY(context.tab())->session, {probe}, deadline));
  if (!parsed.thrown || !parsed.thrown->starts_with("SyntaxError")) return {};
  return usage_error("the script does not parse: " + *parsed.thrown);
}

}  // namespace

Result<void> apply_prelude(Context& context) {
  return context.change(Setting::prelude, [&](protocol::BrowserContext& state) {
    state.prelude = context.prelude.clock_source();
    state.init_scripts = context.prelude.scripts_source();
  });
}

Result<void> start_prelude(Context& context) {
  HAG_TRY(apply_prelude(context));
  const protocol::Script script{
      fmt::format("if (location.href === 'about:blank') {{ {} }}", context.prelude.clock_source())};
  for (const TabPtr& tab : context.driver().locked([&] { return context.state().tabs; }))
    HAG_TRY(context.driver().evaluate(tab->session, script, context.deadline({})));
  return {};
}

Result<void> add_init_script(Context& context, const InitScript& script, const Deadline& deadline) {
  if (context.prelude.scripts.size() == max_init_scripts)
    return usage_error(fmt::format("a test may have {} init scripts at most", max_init_scripts));
  std::string declarations;
  for (const auto& [name, value] : script.values) {
    HAG_TRY(check_variable_name(name));
    declarations += declaration_of(name, value);
  }
  HAG_TRY(check_syntax(context, script, deadline));
  const std::string origin = HAG_TRY(origin_given(script.origin));
  const std::string condition = origin.empty() ? "true" : "self.origin === " + dump_value(origin);
  context.prelude.scripts.push_back(
      fmt::format("if ({}) {{ {}(() => {{{}\n}})() }}", condition, declarations, script.code));
  return apply_prelude(context);
}

}  // namespace hag::browser
