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
  if (redactor.would_leak(argument))
    return usage_error(fmt::format("`{}` cannot write a secret", builtin.name));
  if (is_path || !redactor.may_hold_echo(argument)) return {};
  return usage_error(
      fmt::format("`{}` cannot write a password that was typed", builtin.name),
      {"if the data has it by chance, give the account a password that is no ordinary word or number"});
}

}  // namespace
namespace {

constexpr int max_callers_named = 5;

Result<void> check_action_arguments(const Declared<grammar::Function>& action, const Value& named) {
  const Result<Value> fitted = schema::conform(named, parameters_schema(action));
  if (fitted) return {};
  return usage_error(fmt::format("wrong arguments for `{}`: {}", action.declaration->name.text,
                                 holds_secret(named) ? "***" : fitted.error().message));
}

}  // namespace

// What a call in a script calls. With neither a function nor a built-in, it is a tool.
struct Evaluator::Callee {
  // An entry of the module's table, where a prompt may put a newer function.
  const Declared<grammar::Function>* function = nullptr;
  const stdlib::Builtin* builtin = nullptr;

  static Callee named(const std::string& name, const Module& module, const stdlib::Library& library) {
    if (name.find('.') != std::string::npos || module.host_tools.contains(name)) return {};
    const auto own = module.functions.find(name);
    return own != module.functions.end() ? Callee{&own->second} : Callee{.builtin = library.find(name)};
  }
};

[[gnu::always_inline]] inline Result<Value> Evaluator::run_function(
    const Declared<grammar::Function>& function, size_t floor) {
  const Override deeper(call_depth_, call_depth_ + 1);
  const Override frame(frame_, {function.module, floor});
  size_t place = floor;
  for (const grammar::TypeField& parameter : function.declaration->parameters) {
    if (place == locals_.size())
      locals_.push(parameter.fallback ? HAG_TRY(evaluate(*parameter.fallback)) : Value());
    locals_.give_name(place++, number_of(parameter.name));
  }
  const Flow flow = HAG_TRY(execute(function.declaration->block));
  return flow == Flow::leave ? std::move(returned_) : Value();
}

Result<Value> Evaluator::evaluate_form(const grammar::Call& call, const Expression& whole) {
  if (frame_.sandbox != nullptr) return call_outside(call, whole, nullptr);
  const Callee& callee =
      whole.memo.get([&] { return Callee::named(call.function.text, module(), host_.library); });
  return callee.function != nullptr ? call_own(call, whole.span, *callee.function)
                                    : call_outside(call, whole, callee.builtin);
}

// Of a built-in function or a tool, or of anything by a lock.
Result<Value> Evaluator::call_outside(const grammar::Call& call, const Expression& whole,
                                      const stdlib::Builtin* builtin) {
  Values arguments;
  arguments.reserve(builtin != nullptr ? builtin->parameters.size() : call.arguments.size());
  for (const grammar::Child& argument : call.arguments) {
    Value value = HAG_TRY(evaluate(*argument));
    arguments.push_back(frame_.item ? scoped(std::move(value)) : std::move(value));
  }
  if (builtin != nullptr) return call_builtin(*builtin, arguments, whole);
  if (frame_.sandbox != nullptr) return frame_.sandbox->call(call.function.text, arguments, whole);
  return call_tool(call.function.text, arguments.empty() ? Value::Object{} : arguments[0], whole.span);
}

Result<Value> Evaluator::call_own(const grammar::Call& call, Span span,
                                  const Declared<grammar::Function>& function) {
  const Locals::Block scope(locals_);
  const size_t floor = locals_.size();
  for (const grammar::Child& argument : call.arguments) {
    Value value = HAG_TRY(evaluate(*argument));
    locals_.push(frame_.item ? scoped(std::move(value)) : std::move(value));
  }
  if (has_time_to_check()) HAG_TRY(check_limits(span));
  if (call_depth_ >= max_call_depth || is_stack_nearly_full()) return too_deep(call, span);
  if (function.declaration->is_action) HAG_TRY(admit_action(function, floor, span));
  if (function.module->is_standard) return run_standard(function, floor, span);
  Result<Value> result = run_function(function, floor);
  if (!result) name_caller(result.error(), call, span);
  return result;
}

tl::unexpected<Error> Evaluator::too_deep(const grammar::Call& call, Span span) const {
  auto error = fault(span, {ErrorKind::usage,
                            "calls are nested too deeply",
                            {fmt::format("does the recursion of `{}` end?", call.function.text)}});
  edit_origin(error.value()).callers_named = max_callers_named;
  return error;
}

void Evaluator::name_caller(Error& error, const grammar::Call& call, Span span) const {
  if (origin_of(error).callers_named >= max_callers_named) return;
  const Place place = place_of(span);
  ++edit_origin(error).callers_named;
  error.hints.push_back(
      fmt::format("in `{}`, called at {}:{}:{}", call.function.text, place.file, place.line, place.column));
}

Result<void> Evaluator::admit_action(const Declared<grammar::Function>& action, size_t floor, Span span) {
  Value::Object fields;
  for (size_t place = floor; place < locals_.size(); ++place)
    fields.emplace_back(action.declaration->parameters[place - floor].name.text, locals_.value_at(place));
  const Value named(std::move(fields));
  HAG_TRY(at(span, check_action_arguments(action, named)));
  if (done_steps_ != nullptr) HAG_TRY(at(span, done_steps_->call(action.declaration->name.text, named)));
  return {};
}

// What a standard module does belongs to the line that called it, and its paths to that script.
Result<Value> Evaluator::run_standard(const Declared<grammar::Function>& function, size_t floor, Span span) {
  const Override place(standard_call_, std::optional(place_of(span)));
  const Override confined(calling_sandbox_, sandbox());
  return run_function(function, floor).map_error([&](Error problem) {
    ErrorOrigin& origin = edit_origin(problem);
    origin.module = frame_.module;
    origin.span = span;
    return problem;
  });
}

Result<Value> Evaluator::call_standard(const Declared<grammar::Function>& function, Values arguments,
                                       Span span) {
  const Locals::Block scope(locals_);
  for (Value& argument : arguments) locals_.push(std::move(argument));
  return run_standard(function, locals_.size() - arguments.size(), span);
}

Result<Value> Evaluator::call_function(const Declared<grammar::Function>& function, Values arguments) {
  const Locals::Block scope(locals_);
  for (Value& argument : arguments) locals_.push(std::move(argument));
  return run_function(function, locals_.size() - arguments.size());
}

[[gnu::always_inline]] inline Result<void> Evaluator::note_effect(const stdlib::Builtin& builtin,
                                                                  const Values& arguments, Span span) {
  using Effect = stdlib::Builtin::Effect;
  using Reach = stdlib::Builtin::Reach;
  if (builtin.effect == Effect::reads) ++contacts_;
  if (builtin.may_change_page()) read_afresh();
  if (builtin.effect == Effect::writes || builtin.effect == Effect::acts) note_action();
  if (watch_ != nullptr && stdlib::is_step(builtin, arguments.empty() ? Value() : arguments[0])) note_step();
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
    call.open_page = [&] { return page(whole.span).map([&](Page* opened) { return call.page = opened; }); };
  }
  if (builtin.reach != Reach::nothing) {
    const Duration usual = builtin.reach == Reach::network ? options.load_timeout : options.timeout;
    call.time_allowed = time_allowed(usual).value_or(usual);
  }
  // A function may take its arguments apart.
  const bool may_set_cookies = builtin.reach == Reach::network && watch_ == nullptr;
  const bool is_noted = may_set_cookies || (builtin.needs_page() && builtin.effect == Effect::acts);
  const Values given =
      is_noted ? Values(arguments.begin(), arguments.begin() + std::ssize(written)) : Values();
  const auto start = builtin.reach == Reach::network ? Clock::now() : Clock::time_point();
  // The method and the address. Headers and bodies may hold a token that no one has called a secret.
  Findings texts;
  for (size_t at = 0; builtin.reach == Reach::network && at < written.size(); ++at) {
    if (arguments[at].is(Value::Type::text)) texts.emplace_back(written[at]->span, arguments[at]);
  }
  Result<Value> outcome = builtin.call(call);
  // A check that looks again would fill the log with its requests.
  if (builtin.reach == Reach::network && watch_ == nullptr) {
    const std::string status = outcome ? " → " + to_string((*outcome)["status"]) : "";
    host_.emit(StepFinished{excerpt(whole.span, texts) + status, place_of(whole.span), elapsed_since(start),
                            outcome ? std::nullopt : std::optional(host_.masked(outcome.error()))});
  }
  Value result = HAG_TRY(at(whole.span, std::move(outcome)));
  if (is_noted && call.page != nullptr && call.page->context().observer)
    call.page->context().observer->after_call(std::string(builtin.name), given);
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
