// The evaluator's calls: of a script's functions and actions, and of built-in functions.
#include <fmt/format.h>

#include <algorithm>

#include "interpreter/check/types.hpp"
#include "interpreter/eval/evaluator.hpp"
#include "interpreter/eval/stack.hpp"
#include "runtime/agent/done_steps.hpp"
#include "runtime/browser/context/context.hpp"
#include "runtime/browser/context/step_observer.hpp"
#include "runtime/core/text.hpp"
#include "runtime/schema/schema.hpp"
#include "stdlib/values/arguments.hpp"
#include "stdlib/values/operators.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {
namespace {

Result<void> may_write(const stdlib::Builtin& builtin, const Value& argument, bool is_path,
                       Redactor& redactor) {
  if (redactor.has_secrets() && holds_secret(redactor.noticed(argument)))
    return usage_error(fmt::format("`{}` cannot write a secret", builtin.name));
  if (is_path || !redactor.may_hold_echo(argument)) return {};
  return usage_error(
      fmt::format("`{}` cannot write a password that was typed", builtin.name),
      {"if the data has it by chance, give the account a password that is no ordinary word or number"});
}

}  // namespace
namespace {

constexpr int max_callers_named = 5;

Value named_arguments(const Declared<grammar::Function>& action, const Value::List& arguments) {
  Value::Object named;
  for (size_t at = 0; at < arguments.size(); ++at)
    named.emplace_back(action.declaration->parameters[at].name.text, arguments[at]);
  return named;
}

Result<void> check_action_arguments(const Declared<grammar::Function>& action, const Value& named) {
  const Result<Value> fitted = schema::conform(named, parameters_schema(action));
  if (fitted) return {};
  return usage_error(fmt::format("wrong arguments for `{}`: {}", action.declaration->name.text,
                                 holds_secret(named) ? "***" : fitted.error().message));
}

}  // namespace

// `replaced` is a variable that is the first argument and is about to be given the result.
Result<Value> Evaluator::evaluate_form(const grammar::Call& call, const Expression& whole, Slot* replaced) {
  Values arguments;
  arguments.reserve(call.arguments.size());
  for (const grammar::Child& argument : call.arguments)
    arguments.push_back(scoped(HAG_TRY(evaluate(*argument))));

  if (frame_.sandbox != nullptr) return frame_.sandbox->call(call.function.text, arguments, whole);
  if (call.function.text.find('.') != std::string::npos ||
      frame_.module->host_tools.contains(call.function.text))
    return call_tool(call.function.text, arguments.empty() ? Value::Object{} : arguments[0], whole.span);

  const auto own = frame_.module->functions.find(call.function.text);
  if (own == frame_.module->functions.end()) {
    if (replaced != nullptr) replaced->value = Value();
    Result<Value> result = call_builtin(*host_.library.find(call.function.text), arguments, whole);
    if (!result && replaced != nullptr) replaced->value = std::move(arguments[0]);
    return result;
  }

  HAG_TRY(check_time(whole.span));
  if (call_depth_ >= max_call_depth || is_stack_nearly_full()) {
    auto too_deep = fault(whole.span, {ErrorKind::usage,
                                       "calls are nested too deeply",
                                       {fmt::format("does the recursion of `{}` end?", call.function.text)}});
    edit_origin(too_deep.value()).callers_named = max_callers_named;
    return too_deep;
  }
  if (own->second.declaration->is_action) {
    const Value named = named_arguments(own->second, arguments);
    HAG_TRY(at(whole.span, check_action_arguments(own->second, named)));
    if (done_steps_ != nullptr)
      HAG_TRY(at(whole.span, done_steps_->call(own->second.declaration->name.text, named)));
  }
  if (host_.library.modules.contains(own->second.module->source().name()))
    return call_standard(own->second, std::move(arguments), whole.span);
  Result<Value> result = call_function(own->second, std::move(arguments));
  if (!result && origin_of(result.error()).callers_named < max_callers_named) {
    const Place place = place_of(whole.span);
    ++edit_origin(result.error()).callers_named;
    result.error().hints.push_back(
        fmt::format("in `{}`, called at {}:{}:{}", call.function.text, place.file, place.line, place.column));
  }
  return result;
}

// What a standard module does belongs to the line that called it, and its paths to that script.
Result<Value> Evaluator::call_standard(const Declared<grammar::Function>& function, Values arguments,
                                       Span span) {
  const Override place(standard_call_, std::optional(place_of(span)));
  const Override confined(calling_sandbox_, sandbox());
  return call_function(function, std::move(arguments)).map_error([&](Error problem) {
    ErrorOrigin& origin = edit_origin(problem);
    origin.module = frame_.module;
    origin.span = span;
    return problem;
  });
}

Result<Value> Evaluator::call_function(const Declared<grammar::Function>& function, Values arguments) {
  const std::vector<grammar::TypeField>& parameters = function.declaration->parameters;
  const Override deeper(call_depth_, call_depth_ + 1);
  const Override frame(frame_, {function.module, locals_.size()});
  const Scopes<Slot>::Block scope(locals_);
  arguments.resize(parameters.size());
  for (size_t at = 0; at < parameters.size(); ++at) {
    locals_.declare(parameters[at].name.text, {std::move(arguments[at])});
  }
  const Flow flow = HAG_TRY(execute(function.declaration->block));
  return flow == Flow::leave ? std::exchange(returned_, Value()) : Value();
}

Result<void> Evaluator::note_effect(const stdlib::Builtin& builtin, const Values& arguments, Span span) {
  using Effect = stdlib::Builtin::Effect;
  using Reach = stdlib::Builtin::Reach;
  if (builtin.effect == Effect::reads) ++contacts_;
  if (builtin.effect == Effect::writes || builtin.effect == Effect::acts) note_action();
  if (builtin.effect == Effect::acts && builtin.reach == Reach::network) {
    // Where a request has a method, that comes first. These two only read.
    if (!includes(arguments[0].text_or_empty(), Pattern{"^(GET|HEAD)$", "i"})) note_step();
  }
  if (builtin.reach != Reach::files) return {};
  return builtin.effect == Effect::writes
             ? note_file({}, arguments[0], FileUses::Use::write, span)
             : note_file(frame_.module->folder, arguments[0], FileUses::Use::read, span);
}

Result<Value> Evaluator::call_builtin(const stdlib::Builtin& builtin, Values& arguments,
                                      const Expression& whole) {
  using Effect = stdlib::Builtin::Effect;
  using Reach = stdlib::Builtin::Reach;
  const std::vector<grammar::Child>& written = whole.as<grammar::Call>()->arguments;
  Redactor& redactor = host_.redactor;
  bool is_secret = false;
  for (size_t at = 0; at < arguments.size(); ++at) {
    const Value& argument = arguments[at];
    if (Result<void> fits = stdlib::check_argument(builtin, at, argument); !fits)
      return fault(written[at]->span, about_null_if(argument.is_null(), std::move(fits.error())));
    if (builtin.effect == Effect::writes)
      HAG_TRY(this->at(written[at]->span, may_write(builtin, argument, at == 0, redactor)));
    if (!redactor.has_secrets() || builtin.effect == Effect::describes) continue;
    is_secret = is_secret || (builtin.effect == Effect::rearranges ? at == 0 && argument.is_secret()
                                                                   : holds_secret(argument));
  }
  HAG_TRY(note_effect(builtin, arguments, whole.span));

  arguments.resize(builtin.parameters.size());
  const PageOptions& options = host_.page_options;
  stdlib::BuiltinCall call{arguments, frame_.module->folder, options, options.timeout};
  if (page_ != nullptr)
    call.is_from_comma_page = [this](const std::string& figure) {
      return figures_.has_decimal_comma(figure, *page_);
    };
  if (builtin.reach == Reach::browser) {
    call.page = HAG_TRY(page(whole.span));
    call.read = [&](Query query) { return read(std::move(query), whole.span); };
  }
  if (builtin.reach == Reach::network) {
    call.may_request = [this](const std::string& url, bool has_secret) {
      return may_request(url, has_secret);
    };
  }
  if (builtin.reach != Reach::nothing) {
    const Duration usual = builtin.reach == Reach::network ? options.load_timeout : options.timeout;
    call.time_allowed = time_allowed(usual).value_or(usual);
  }
  // A function may take its arguments apart.
  const bool is_noted =
      call.page != nullptr && builtin.effect == Effect::acts && call.page->context().observer;
  const Values given =
      is_noted ? Values(arguments.begin(), arguments.begin() + std::ssize(written)) : Values();
  const auto start = builtin.reach == Reach::network ? Clock::now() : Clock::time_point();
  Result<Value> outcome = builtin.call(call);
  // A check that looks again would fill the log with its requests.
  if (builtin.reach == Reach::network && watch_ == nullptr) {
    const std::string status = outcome ? " → " + to_string((*outcome)["status"]) : "";
    host_.emit(StepFinished{excerpt(whole.span) + status, place_of(whole.span), elapsed_since(start),
                            outcome ? std::nullopt : std::optional(host_.masked(outcome.error()))});
  }
  Value result = HAG_TRY(at(whole.span, std::move(outcome)));
  if (is_noted) call.page->context().observer->after_call(std::string(builtin.name), given);
  // What comes from outside is not made from the secrets that were sent there.
  if (builtin.needs_page()) return redactor.noticed_on_page(std::move(result));
  if (is_secret) return redactor.computed(std::move(result));
  return builtin.effect == Effect::reads ? redactor.noticed(std::move(result)) : std::move(result);
}

std::vector<Tool> Evaluator::action_tools(const Module& script, std::optional<Error>& fatal) {
  auto functions = script.functions;
  functions.insert(program_.main().functions.begin(), program_.main().functions.end());
  std::vector<Tool> tools;
  for (const auto& entry : functions) {
    const Declared<grammar::Function> action = entry.second;
    if (!action.declaration->is_action) continue;
    const Value schema = parameters_schema(action);
    const auto call = [this, action, schema, &fatal](const Value& given,
                                                     const Deadline& deadline) -> Result<Value> {
      const Value named = host_.redactor.noticed(HAG_TRY(schema::conform(given, schema)));
      Values arguments;
      for (const auto& parameter : action.declaration->parameters)
        arguments.push_back(named[parameter.name.text]);
      const Override limit(limit_, Limit{now() + deadline.remaining(), deadline.limit(), false});
      const Override unwatched(watch_, nullptr);
      const Override outside_each(in_each_, false);
      const Result<Value> result = call_function(action, std::move(arguments));
      if (result) return host_.redactor.masked(*result);
      if (is_failure(result.error())) return tl::unexpected(host_.masked(result.error()));
      fatal = result.error();
      return usage_error(host_.masked(*fatal).message);
    };
    tools.push_back({action.declaration->name.text, action.declaration->description, schema, call});
  }
  return tools;
}

}  // namespace hag::interpreter
