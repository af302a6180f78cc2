#include "interpreter/lock/sandbox.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "grammar/walk.hpp"
#include "runtime/agent/compile/wording.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/fingerprints.hpp"
#include "runtime/core/spellings.hpp"
#include "runtime/ir/fingerprints.hpp"
#include "runtime/net/url.hpp"
#include "runtime/secrets/secrets.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {
namespace {

// A script's `open` also takes files, so the address is worked out here and given in full.
Result<std::string> web_address(const std::string& written, const std::string& base_url) {
  std::optional<net::Url> url = net::parse_url(written);
  if (auto base = written.starts_with('/') ? net::parse_typed_url(base_url) : std::nullopt) {
    if (!base->path.ends_with('/')) base->path += '/';
    url = net::resolve_url(*base,
                           "./" + written.substr(std::min(written.find_first_not_of('/'), written.size())));
  }
  if (url && (url->scheme == "http" || url->scheme == "https")) return url->text();
  return failure("a lock may open only http and https addresses, and paths under --base-url");
}

// The guard knows a secret by its text, so one that it would not know, or see, must not reach the page.
Result<void> check_secrets_in(const Step& step, const Secrets& secrets) {
  for (const Value& operand : step.operands) {
    if (operand.is(Value::Type::locator) || !holds_secret(operand)) continue;
    const bool is_watched = &operand == operand_of(step, OperandRole::text) ||
                            &operand == operand_of(step, OperandRole::choice) ||
                            &operand == operand_of(step, OperandRole::address);
    if (!is_watched || conceal(secrets, operand.text_or_empty()).find("{{") == std::string::npos)
      return failure(fmt::format("a lock cannot give this secret to `{}`", step.verb));
  }
  const Value* key = operand_of(step, OperandRole::key);
  if (key != nullptr && has_secrets(secrets) && agent::is_paste(key->text_or_empty()))
    return failure("a lock cannot paste while there are secrets");
  return {};
}

std::vector<std::string> names_in(const grammar::Expression& expression) {
  std::vector<std::string> names;
  const auto note = [&](const grammar::Expression& part) {
    if (const auto* variable = part.as<grammar::Variable>()) names.push_back(variable->name);
    return true;
  };
  grammar::walk(expression, {.expression = note});
  return names;
}

// A script's action is called with its arguments in order, and as a tool it takes them by name.
Result<Value> named_arguments(const Tool& action, const Value::List& arguments) {
  const Value::Object& parameters = action.parameters["properties"].as_object();
  if (arguments.size() > parameters.size())
    return failure(fmt::format("`{}` takes fewer arguments now", action.name));
  Value::Object named;
  for (size_t at = 0; at < arguments.size(); ++at) named.emplace_back(parameters[at].first, arguments[at]);
  return named;
}

}  // namespace

std::vector<std::string> names_in_fingerprint(const Value& fingerprint) {
  static const RE2 placeholder(R"(\$\{([^}]+)\})");
  std::vector<std::string> names;
  const std::string stored = codegen::lock_json(fingerprint);
  re2::StringPiece rest(stored);
  for (std::string name; RE2::FindAndConsume(&rest, placeholder, &name);) names.push_back(name);
  return names;
}

LockSandbox::LockSandbox(Evaluator& evaluator, grammar::Span step, Options options)
    : evaluator_(evaluator),
      host_(evaluator.host()),
      script_(evaluator.module()),
      step_(step),
      place_(evaluator.place_of(step)),
      options_(std::move(options)),
      guard_(evaluator) {
  options_.variables = with_secrets(std::move(options_.variables), host_.secrets());
}

Result<Value> LockSandbox::enter(const Evaluator::Work& work) {
  Result<Value> value = evaluator_.in_sandbox(*this, options_.variables, options_.scope, work);
  guard_.disarm();
  return value;
}

Result<Value> LockSandbox::with_code(const std::string& source, const CodeWork& work) {
  const Result<const LockedCode*> read = script_.lock->code(source, host_.library);
  if (!read) return error_at(script_, step_, read.error());
  const LockedCode& code = **read;
  return evaluator_.in_module(code.module, [&]() -> Result<Value> {
    const auto unknown = std::ranges::find_if(
        code.names, [&](const std::string& name) { return evaluator_.variable(name) == nullptr; });
    Result<Value> value =
        unknown == code.names.end()
            ? work(code)
            : evaluator_.fault(
                  {}, {.message = fmt::format(
                           "the lock uses `{}`, which is no value of the step and no secret", *unknown)});
    if (value || origin_of(value.error()).module != &code.module) return value;
    Error error = std::move(value.error());
    if (error.kind == ErrorKind::usage) error.kind = ErrorKind::failure;
    if (error.code == ErrorCode::null_value) error.code = ErrorCode::other;
    error.hints.push_back(
        fmt::format("in {}: {}", script_.lock->path().string(), evaluator_.excerpt(code.statement().span)));
    return error_at(script_, step_, std::move(error));
  });
}

Result<void> LockSandbox::execute(codegen::LockLine& line, const LockedCode& code) {
  const Override running(line_, &line);
  HAG_TRY(evaluator_.execute(code.statement()));
  return {};
}

Result<void> LockSandbox::perform(const StepRequest& request) {
  HAG_TRY(evaluator_.at(request.blamed, admit(request.step)));
  HAG_TRY(perform_healing(evaluator_, request, targets_of(request)));
  actions_.push_back(host_.secrets().mask(to_string(request.step)));
  return {};
}

// Refuses what a model could not have done, and guards the page against the rest.
Result<void> LockSandbox::admit(Step& step) {
  HAG_TRY(check_secrets_in(step, host_.secrets()));
  HAG_TRY(guard_.watch_loads_and_typing());
  Value* written = operand_of(step, OperandRole::address);
  if (written == nullptr || written->is_null()) return {};
  const std::string address = HAG_TRY(web_address(written->as_text(), host_.page_options.base_url));
  HAG_TRY(guard_.policy().may_load(address));
  *written = host_.redactor.noticed(address);
  return {};
}

// From the right, so that when one is rewritten, the span of an earlier operand still holds.
std::vector<HealTarget> LockSandbox::targets_of(const StepRequest& request) {
  const std::vector<size_t> operands = locator_operands(request.step.verb);
  std::vector<HealTarget> targets;
  guard_.aim_at_top(false);
  for (size_t at = 0; at < std::min(operands.size(), line_->fingerprints.size()); ++at) {
    const Value& stored = line_->fingerprints[at];
    const Value& locator = request.step.operands[operands[at]];
    if (stored.is_null() || locator.is_null()) continue;
    const grammar::Expression& written = *request.statement.operands[operands[at]];
    const Variables variables = variables_for(written, stored);
    const auto rewrite = [this, at, variables, &written](const Sighting& sighting) -> Result<void> {
      if (!sighting.is_healed || !sighting.element) return {};
      const auto source = locator_source(sighting.locator, variables, names_in(written), host_.secrets());
      if (!source) return {};
      line_->source.replace(written.span.begin, written.span.end - written.span.begin, *source);
      line_->fingerprints[at] =
          ir::blank_fingerprint(sighting.element->fingerprint, variables, host_.secrets());
      return {};
    };
    const Value fingerprint = fill_fingerprint(stored, variables);
    targets.push_back({.operand = operands[at],
                       .written = locator,
                       .request = {fingerprint, texts_that_vary(variables)},
                       .old_element = fingerprint,
                       .remember = rewrite});
    guard_.aim_at_top(stored["framed"].is_null());
  }
  std::ranges::reverse(targets);
  return targets;
}

// What a locator and its fingerprint name, and the step's other values unless a page could have them by
// chance.
Variables LockSandbox::variables_for(const grammar::Expression& locator, const Value& fingerprint) {
  std::vector<std::string> names = names_in(locator);
  std::ranges::move(names_in_fingerprint(fingerprint), std::back_inserter(names));
  for (const auto& [name, value] : options_.variables) {
    if (!value.is_secret() && !agent::is_commonplace(spelling_of(value))) names.push_back(name);
  }
  Variables variables;
  for (const std::string& name : std::set(names.begin(), names.end())) {
    // It may be a part of a tool's result, such as `found.name`.
    const Value* known = evaluator_.variable(name);
    Result<Value> value =
        known != nullptr ? *known : with_code("return " + name, [&](const LockedCode& code) {
          return evaluator_.evaluate(code.expression());
        });
    if (value) variables.emplace_back(name, std::move(*value));
  }
  return variables;
}

bool LockSandbox::has_action(const std::string& name) const {
  return std::ranges::any_of(std::array{&script_, &evaluator_.program().main()}, [&](const Module* module) {
    const auto found = module->functions.find(name);
    return found != module->functions.end() && found->second.declaration->is_action;
  });
}

Result<Value> LockSandbox::call(const std::string& name, Value::List& arguments,
                                const grammar::Expression& whole) {
  const stdlib::Builtin* builtin = host_.library.find(name);
  if (builtin == nullptr || !is_pure(*builtin) || (options_.may_call_tools && has_action(name)))
    return call_tool(name, arguments, whole.span);
  const auto required = std::ranges::count(builtin->parameters, false, &stdlib::Builtin::Parameter::optional);
  if (arguments.size() > builtin->parameters.size() || std::ssize(arguments) < required)
    return evaluator_.fault(whole.span, {.message = "write: " + signature(*builtin)});
  return evaluator_.call_builtin(*builtin, arguments, whole);
}

// A tool gets what a model could have given it, and so a stand-in for each secret.
Result<Value> LockSandbox::call_tool(const std::string& name, const Value::List& arguments,
                                     grammar::Span span) {
  HAG_TRY(evaluator_.page(span));
  const bool is_action = has_action(name);
  std::optional<Error> fatal;
  std::vector<Tool> tools;
  if (options_.may_call_tools)
    tools = is_action ? evaluator_.action_tools(script_, fatal)
                      : HAG_TRY(evaluator_.model_tools(script_, fatal, step_));
  const auto tool = std::ranges::find(tools, name, &Tool::name);
  if (tool == tools.end())
    return evaluator_.fault(span, {.message = fmt::format("this step has no tool `{}`", name)});

  Value given = arguments.empty() ? Value::Object() : arguments[0];
  if (is_action) given = HAG_TRY(evaluator_.at(span, named_arguments(*tool, arguments)));
  given = conceal_value(host_.secrets(), given);
  const std::string description = fmt::format("{}({})", name, to_string(given));

  // An action is the script's own code, and types its secrets where it likes.
  HAG_TRY(evaluator_.at(span, guard_.watch_loads()));
  evaluator_.note_action();
  const auto start = Clock::now();
  const Duration allowed = evaluator_.time_allowed(Duration::max()).value_or(agent::Task().within);
  Result<Value> result = tool->call(given, {allowed, host_.page_options.cancellation});
  host_.emit(StepFinished{description, place_, elapsed_since(start),
                          result ? std::nullopt : std::optional(host_.masked(result.error()))});
  if (fatal) return tl::unexpected(std::move(*fatal));
  Value value = host_.redactor.noticed(HAG_TRY(evaluator_.at(span, std::move(result))));
  actions_.push_back(fmt::format("{}, which gave {}", description, describe(host_.redactor.masked(value))));
  return value;
}

}  // namespace hag::interpreter
