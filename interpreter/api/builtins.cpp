// The parts of <hag/builtins.hpp> that are forms of the language. They run the evaluator's code for each.
#include <fmt/format.h>

#include <hag/builtins.hpp>

#include "interpreter/api/replay.hpp"
#include "interpreter/check/scopes.hpp"
#include "interpreter/eval/time_limit.hpp"
#include "interpreter/lock/answers.hpp"
#include "interpreter/runner/inputs.hpp"
#include "runtime/browser/context/context.hpp"
#include "runtime/schema/schema.hpp"

namespace hag::builtins {
namespace {

using PageRule = std::function<Result<Value>(const Value& matches)>;

// One statement, whose values are its params. Its `visit({matches})` calls the program.
class HostedStatement {
 public:
  ir::Term given(const Value& value) {
    if (value.is_null()) return {};
    const std::string name = fmt::format("value_{}", options_.variables.size() + 1);
    options_.variables.emplace_back(name, value);
    recording_.inputs.push_back({name});
    return {ir::Variable{name}};
  }

  ir::Term pages(const Locator& items, const Locator& control, const Value& options) {
    ir::Operation made{"every page", {given(items), given(control)}};
    if (!options.is_null()) made.operands.push_back(given(options));
    return {std::move(made)};
  }

  static ir::Term visit(const std::string& variable) {
    return {ir::CallTerm{"visit", {{ir::ObjectTerm{{{"matches", {ir::Variable{variable}}}}}}}}};
  }

  Result<void> run(Page& page, ir::Statement statement, const PageRule& rule = {}) {
    if (rule && page.context().watch != nullptr)
      return usage_error("a check cannot turn pages, since its second try would start on the last one");
    const auto call = [&](const Value& arguments, const Deadline& /*deadline*/) {
      return rule(arguments["matches"]);
    };
    const agent::Agent no_model{agent::Settings()};
    recording_.flow.push_back(std::move(statement));
    return library::replay(page, std::move(recording_), options_, {no_model, {Tool{"visit", "", {}, call}}});
  }

 private:
  ir::Recording recording_;
  ReplayOptions options_;
};

// After `grace` more, since a step whose own limit ends then says better what is wrong.
Result<Value> stopped_after(Page& page, Duration limit, Duration grace,
                            const std::function<Result<Value>()>& work) {
  Cancellation& cancellation = page.context().options().cancellation;
  const interpreter::TimeLimit timer(limit + grace, cancellation);
  const interpreter::Override stopping(cancellation, timer.cancellation());
  Result<Value> outcome = work();
  if (!timer.is_up() || (!outcome && outcome.error().kind != ErrorKind::interrupted)) return outcome;
  return failure(fmt::format("the time limit of {} is up", to_string(Value(limit))));
}

}  // namespace

Result<Value> param_like(const Value& fallback, const std::string& name, const std::string& text) {
  return interpreter::typed_like(fallback, name, text);
}

Result<Value> with_limit(Page& page, Duration limit, const std::function<Result<Value>()>& read) {
  PageOptions& options = page.context().options();
  const interpreter::Override for_steps(options.timeout, limit);
  const interpreter::Override for_loads(options.load_timeout, limit);
  constexpr Duration grace{250};
  return stopped_after(page, limit, grace, read);
}

Result<void> within(Page& page, Duration limit, const Page::Action& test) {
  HAG_TRY(stopped_after(page, limit, {}, [&] { return test().map([] { return Value(); }); }));
  return {};
}

Result<Value> fit_answer(const Value& answer, const Value& schema, bool allows_empty) {
  agent::Task task;
  task.verb = agent::Task::Verb::extract;
  task.type = schema;
  task.allows_empty = allows_empty;
  return interpreter::fit_answer(task, answer);
}

Result<void> check_arguments(const Value& arguments, const Value& schema) {
  const Result<Value> fitted = schema::conform(arguments, schema);
  if (fitted) return {};
  return usage_error("wrong arguments: " + fitted.error().message);
}

Result<void> perform_optional(Page& page, const Step& step) {
  HostedStatement hosted;
  ir::Act act{.verb = step.verb, .within = step.options.within, .is_optional = true};
  for (const Value& operand : step.operands) act.operands.push_back(hosted.given(operand));
  for (const auto& [name, value] : step.options.with) act.with.fields.push_back({name, hosted.given(value)});
  return hosted.run(page, {std::move(act)});
}

Result<void> every_page(Page& page, const Locator& items, const Locator& control, const Value& options,
                        const std::function<Result<bool>(const Value& matches)>& round) {
  HostedStatement hosted;
  const ir::Term stops{ir::Operation{"not", {HostedStatement::visit("rows")}}};
  const ir::Statement body{ir::If{{ir::If::Branch{stops, {{ir::Jump{"break"}}}}}}};
  ir::Block loop{ir::Block::Kind::for_loop, "rows", hosted.pages(items, control, options), {body}};
  return hosted.run(page, {std::move(loop)},
                    [&](const Value& matches) -> Result<Value> { return HAG_TRY(round(matches)); });
}

Result<Value> map_pages(Page& page, const Locator& items, const Locator& control, const Value& options,
                        const PageRule& rule) {
  HostedStatement hosted;
  ir::Term all{ir::Operation{"map", {hosted.pages(items, control, options), HostedStatement::visit("it")}}};
  Value::List values;
  const auto collect = [&](const Value& matches) -> Result<Value> {
    values.push_back(HAG_TRY(rule(matches)));
    return values.back();
  };
  HAG_TRY(hosted.run(page, {ir::Let{"values", std::move(all)}}, collect));
  return values;
}

}  // namespace hag::builtins
