#include "interpreter/lock/sandbox.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "interpreter/lock/words.hpp"
#include "runtime/agent/done_steps.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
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
  return failure("a lock may open only http and https addresses, and paths under --base-url",
                 {R"(for a path on this site, write: open resolve_url(page.url, "/path"))"});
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

// The element of a list that the locator is, or is inside.
std::optional<Locator> item_in(const Locator& locator) {
  if (locator.node().kind == Locator::Kind::element) return locator;
  for (const Locator& part : locator.node().parts) {
    if (std::optional<Locator> item = item_in(part)) return item;
  }
  return std::nullopt;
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
  Result<const LockedCode*> checked = script_.lock->code(source, host_.library);
  if (!checked)
    return error_at(script_, step_, {ErrorKind::failure, checked.error().message, checked.error().hints});
  const LockedCode& code = **checked;
  if (code.acts && !options_.may_act)
    return error_at(script_, step_, {.message = "here, code only reads, and cannot act on the page"});
  return evaluator_.in_module(code.module, [&]() -> Result<Value> {
    const auto unknown = std::ranges::find_if(
        code.free_names, [&](const std::string& name) { return evaluator_.variable(name) == nullptr; });
    Result<Value> value =
        unknown == code.free_names.end()
            ? work(code)
            : evaluator_.fault(
                  {}, {.message = fmt::format(
                           "the lock uses `{}`, which is no value of the step and no secret", *unknown)});
    if (value || origin_of(value.error()).module != &code.module) return value;
    Error error = std::move(value.error());
    const grammar::Source& text = code.module.source();
    const grammar::Span line = text.line(text.position(origin_of(error).span.begin).line);
    if (error.kind == ErrorKind::usage) error.kind = ErrorKind::failure;
    if (error.code == ErrorCode::null_value) error.code = ErrorCode::other;
    error.hints.push_back(fmt::format("in the body: {}", trimmed(evaluator_.excerpt(line))));
    return error_at(script_, step_, std::move(error));
  });
}

Result<void> LockSandbox::perform(const StepRequest& request) {
  HAG_TRY(evaluator_.at(request.blamed, admit(request.step)));
  const std::string words = in_words(request.step);
  Result<void> done = act(request);
  // A step that found its element may have failed after it had its effect.
  const bool is_in_doubt =
      !done && (done.error().code == ErrorCode::timed_out || done.error().code == ErrorCode::gone);
  if (done || is_in_doubt)
    actions_.push_back(words + (done ? "" : " (it failed, but may have had its effect)"));
  return done;
}

Result<void> LockSandbox::act(const StepRequest& request) {
  return evaluator_.at(request.blamed, page().perform(request.step));
}

// In a loop, a rank says little once the list has changed, so a model that may take over is told the item.
std::string LockSandbox::in_words(const Step& step) const {
  std::string words = to_string(step);
  const Value* target = options_.tape != nullptr ? operand_of(step, OperandRole::target) : nullptr;
  if (const auto item =
          target != nullptr && !target->is_null() ? item_in(target->as_locator()) : std::nullopt) {
    const Query shown{.kind = Query::Kind::text, .target = item, .if_missing = Query::IfMissing::give_null};
    words += ", in the item " +
             describe(host_.secrets().mask(page().read(shown).value_or(Value()).text_or_empty()));
  }
  return host_.secrets().mask(words);
}

Result<Value> LockSandbox::read(Page& page, const Query& query) {
  Value value = HAG_TRY(page.read(query));
  if (options_.tape != nullptr) options_.tape->note_reading(reading_key(query), value);
  return value;
}

// A model that takes over can then tell a step that worked from one that the site may have refused.
Result<void> LockSandbox::on_check(const grammar::Expression& /*condition*/) {
  constexpr std::string_view mark = " (checked)";
  if (!actions_.empty() && !actions_.back().ends_with(mark)) actions_.back() += mark;
  return {};
}

// A model would have taken "ann lee" for "Ann Lee", as a locator does, so a plain "no" may be wrong.
Result<void> LockSandbox::on_mismatch(const Value& left, const Value& right, bool looks_inside) const {
  const auto is_given = [&](const Value& side) {
    return side.is(Value::Type::text) &&
           std::ranges::count(options_.variables, side, &Variables::value_type::second) > 0;
  };
  const auto nearly_matches = [&](const Value& seen, bool in_part) {
    return seen.is(Value::Type::text) && right.is(Value::Type::text) && !seen.is_secret() &&
           !right.is_secret() && (is_given(seen) || is_given(right)) &&
           matches_in_any_case(seen.as_text(), right.as_text(), in_part);
  };
  const auto is_near_item = [&](const Value& item) { return nearly_matches(item, false); };
  if (!nearly_matches(left, looks_inside) &&
      !(looks_inside && std::ranges::any_of(left.list_or_empty(), is_near_item)))
    return {};
  return failure(
      fmt::format("{} would match in another letter case, so the answer is in doubt", describe(right)),
      {"give the value as the site writes it, or compare lower(…) with lower(…)"});
}

Result<void> LockSandbox::spend() {
  if (++rounds_ <= max_body_rounds) return {};
  return failure(fmt::format("a lock may go round its loops and lists {} times at most", max_body_rounds));
}

// Refuses what a model could not have done, and guards the page against the rest.
Result<void> LockSandbox::admit(Step& step) {
  if (actions_.size() >= max_body_steps)
    return failure(fmt::format("a lock may take {} steps at most", max_body_steps));
  HAG_TRY(check_secrets_in(step, host_.secrets()));
  HAG_TRY(guard_.watch_loads_and_typing());
  Value* written = operand_of(step, OperandRole::address);
  if (written == nullptr || written->is_null()) return {};
  const std::string address = HAG_TRY(web_address(written->as_text(), host_.page_options.base_url));
  HAG_TRY(guard_.policy().may_load(address));
  *written = host_.redactor.noticed(address);
  return {};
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
  if (builtin == nullptr || !is_lockable(*builtin) || (options_.may_call_tools && has_action(name)))
    return call_tool(name, arguments, whole.span);
  return call_builtin(*builtin, arguments, whole);
}

Result<Value> LockSandbox::call_builtin(const stdlib::Builtin& builtin, Value::List& arguments,
                                        const grammar::Expression& whole) {
  using Kind = stdlib::Builtin::Effect;
  // Code that could take a secret apart could spell it out. An address needs it encoded, though.
  const auto is_looked_into = [&](const Value& argument) {
    return builtin.effect == Kind::rearranges ? argument.is_secret() : holds_secret(argument);
  };
  if (builtin.name != "url_encode" && std::ranges::any_of(arguments, is_looked_into))
    return evaluator_.fault(whole.span,
                            {.message = fmt::format("a lock cannot give a secret to `{}`", builtin.name)});
  const auto function = [&] { return evaluator_.call_builtin(builtin, arguments, whole); };
  const bool may_vary = builtin.effect == Kind::reads || builtin.reach != stdlib::Builtin::Reach::nothing;
  return may_vary ? consult(reading_key(std::string(builtin.name), arguments), function) : function();
}

Result<Value> LockSandbox::consult(const std::string& key, const Evaluator::Work& function) {
  Value value = HAG_TRY(function());
  if (options_.tape != nullptr) options_.tape->note_reading(key, value);
  return value;
}

// A tool gets what a model could have given it, and so a stand-in for each secret.
Result<Value> LockSandbox::call_tool(const std::string& name, const Value::List& arguments,
                                     grammar::Span span) {
  HAG_TRY(evaluator_.page(span));
  const bool is_action = has_action(name);
  std::optional<Error> fatal;
  std::vector<Tool> tools;
  if (options_.may_call_tools && options_.tools != nullptr) tools = *options_.tools;
  if (options_.may_call_tools && options_.tools == nullptr)
    tools = is_action ? evaluator_.action_tools(script_, fatal)
                      : HAG_TRY(evaluator_.model_tools(script_, fatal, step_));
  const auto tool = std::ranges::find(tools, name, &Tool::name);
  if (tool == tools.end())
    return evaluator_.fault(span, {.message = fmt::format("this step has no tool `{}`", name)});

  Value given = arguments.empty() ? Value::Object() : arguments[0];
  if (is_action) given = HAG_TRY(evaluator_.at(span, named_arguments(*tool, arguments)));
  given = conceal_value(host_.secrets(), given);
  const std::string description = fmt::format("{}({})", name, to_string(given));

  Result<Value> result = use_tool(*tool, given, description);
  if (fatal) return tl::unexpected(std::move(*fatal));
  Value value = host_.redactor.noticed(HAG_TRY(evaluator_.at(span, std::move(result))));
  actions_.push_back(fmt::format("{}, which gave {}", description, describe(host_.redactor.masked(value))));
  return value;
}

Result<Value> LockSandbox::use_tool(const Tool& tool, const Value& arguments,
                                    const std::string& description) {
  // An action is the script's own code, and types its secrets where it likes.
  HAG_TRY(guard_.watch_loads());
  if (agent::DoneSteps* done = evaluator_.done_steps()) HAG_TRY(done->call(tool.name, arguments));
  evaluator_.note_action();
  evaluator_.read_afresh();
  const auto start = Clock::now();
  const Duration allowed = evaluator_.time_allowed(Duration::max()).value_or(agent::Task().within);
  Result<Value> result = tool.call(arguments, {allowed, host_.page_options.cancellation});
  host_.emit(StepFinished{description, place_, elapsed_since(start),
                          result ? std::nullopt : std::optional(host_.masked(result.error()))});
  if (result && options_.tape != nullptr)
    options_.tape->add({.step = {tool.name, {arguments}}, .result = *result});
  return result;
}

}  // namespace hag::interpreter
