// The evaluator's replay of a locked body, which is held to what a model may do.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "codegen/lock/body.hpp"
#include "grammar/walk.hpp"
#include "interpreter/eval/ai_request.hpp"
#include "runtime/agent/compile/wording.hpp"
#include "runtime/browser/context/guard.hpp"
#include "runtime/core/fingerprints.hpp"
#include "runtime/core/spellings.hpp"
#include "runtime/ir/fingerprints.hpp"
#include "runtime/net/url.hpp"
#include "runtime/secrets/secrets.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {
namespace {

using CodeRole = LockedCode::Role;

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
  const bool is_watched = step.verb == "fill" || step.verb == "type" || step.verb == "select" ||
                          step.verb == "open" || step.verb == "new tab";
  for (const Value& operand : step.operands) {
    if (operand.is(Value::Type::locator) || !holds_secret(operand)) continue;
    if (!is_watched || conceal(secrets, operand.text_or_empty()).find("{{") == std::string::npos)
      return failure(fmt::format("a lock cannot give this secret to `{}`", step.verb));
  }
  if (step.verb == "press" && has_secrets(secrets) && agent::is_paste(step.operands[0].text_or_empty()))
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

}  // namespace

Evaluator::Replay Evaluator::new_replay(Span span, Variables variables) const {
  return {frame_.module, span, place_of(span), with_secrets(std::move(variables), host_.redactor.secrets())};
}

// Runs `work` where the only names are those of the replay.
Outcome<Value> Evaluator::apart(Replay& replay, const std::function<Outcome<Value>()>& work) {
  const Override frame(frame_, {replay.script, locals_.size(), replay.scope, &replay});
  const Scopes<Slot>::Block scope(locals_);
  const Override nested(is_top_level_, false);
  for (const auto& [name, value] : replay.variables)
    locals_.declare(*locked_names_.insert(name).first, {value});
  if (replay.scope) locals_.declare("it", {*replay.scope});
  Outcome<Value> outcome = work();
  if (std::exchange(replay.is_guarded, false)) {
    const Result<void> released = browser::set_guard(*page_, {});
    if (outcome && !released) return tl::unexpected(Fault{released.error(), replay.script, replay.span});
  }
  return outcome;
}

// Runs `work` on one statement. A mistake in it is only a failure, at the step, which a model can repair.
Outcome<Value> Evaluator::with_code(const std::string& source,
                                    const std::function<Outcome<Value>(const LockedCode&)>& work) {
  const Replay& replay = *frame_.replay;
  const Result<const LockedCode*> code = replay.script->lock->code(source, host_.library);
  if (!code) return tl::unexpected(Fault{code.error(), replay.script, replay.span});
  const Override module(frame_.module, &(*code)->module);
  const auto unknown = std::ranges::find_if(
      (*code)->names, [&](const std::string& name) { return locals_.find(name, frame_.floor) == nullptr; });
  Outcome<Value> outcome =
      unknown == (*code)->names.end()
          ? work(**code)
          : fault({}, {.message = fmt::format(
                           "the lock uses `{}`, which is no value of the step and no secret", *unknown)});
  if (outcome || outcome.error().module != frame_.module) return outcome;
  Error error = std::move(outcome.error().error);
  if (error.kind == ErrorKind::usage) error.kind = ErrorKind::failure;
  error.hints.push_back(
      fmt::format("in {}: {}", replay.script->lock->path().string(), excerpt((*code)->statement().span)));
  return tl::unexpected(Fault{std::move(error), replay.script, replay.span});
}

Outcome<Value> Evaluator::run_locked(AiRequest& request, Replay& replay, bool wants_answer) {
  const Override limit(limit_, limit_before_model());
  return apart(replay, [&]() -> Outcome<Value> {
    const std::string* answer = HAG_TRY(run_locked_lines(request, replay));
    if (!wants_answer) return Value();
    Watch watch{.is_body = true};
    return keep_trying(watch, replay.span, [&]() -> Outcome<Value> {
      if (request.step.verb == grammar::AiStep::Verb::ask) return weigh_evidence(replay);
      return with_code(*answer, [&](const LockedCode& code) -> Outcome<Value> {
        return at({}, request.fit(HAG_TRY(evaluate(code.expression()))));
      });
    });
  });
}

// Each runs once, since it may submit something. Gives the line with the answer, if there is one.
Outcome<const std::string*> Evaluator::run_locked_lines(const AiRequest& request, Replay& replay) {
  Watch once{.outer = watch_, .is_body = true, .has_acted = true};
  const Override watching(watch_, &once);
  const bool may_act = replay.may_call_tools || request.step.verb == grammar::AiStep::Verb::perform;
  const std::string* answer = nullptr;
  for (codegen::LockLine& line : replay.entry.body) {
    replay.line = &line;
    HAG_TRY(with_code(line.source, [&](const LockedCode& code) -> Outcome<Value> {
      if (code.role == CodeRole::answer) answer = &line.source;
      if (code.role == CodeRole::answer || code.role == CodeRole::evidence) return Value();
      if (code.role == CodeRole::step && !may_act)
        return fault({}, {.message = "this step only reads, so its lock cannot act on the page"});
      const size_t actions_before = replay.actions.size();
      HAG_TRY(execute(code.statement()));
      if (code.role == CodeRole::step || replay.actions.size() > actions_before)
        replay.lines_done = static_cast<size_t>(&line - replay.entry.body.data()) + 1;
      return Value();
    }));
  }
  return answer;
}

// The answer that a line shows just now, or null. What cannot be read shows nothing.
Outcome<Value> Evaluator::answer_shown_by(const codegen::LockLine& line) {
  Outcome<Value> shown = with_code(line.source, [&](const LockedCode& code) -> Outcome<Value> {
    const bool is_shown = code.role == CodeRole::evidence && HAG_TRY(holds(code.expression(), "`if`"));
    return is_shown ? Value(code.evidence_for()) : Value();
  });
  return !shown && shown.error().is_failure() ? Value() : shown;
}

Outcome<Value> Evaluator::weigh_evidence(const Replay& replay) {
  std::set<bool> answers;
  for (const codegen::LockLine& line : replay.entry.body) {
    const Value shown = HAG_TRY(answer_shown_by(line));
    if (!shown.is_null()) answers.insert(shown.as_boolean());
  }
  if (answers.size() == 1) return *answers.begin();
  Error error{.message = answers.empty() ? "the page shows no evidence for an answer that the lock knows"
                                         : "the page shows the lock's evidence for both answers"};
  for (const codegen::LockLine& line : replay.entry.body)
    error.hints.push_back(fmt::format("in {}: {}", replay.script->lock->path().string(), line.source));
  return fault(replay.span, std::move(error));
}

// Watching each load has a cost, so it is done only where the policy could refuse one that the browser
// allows.
Result<void> Evaluator::guard_page(Replay& replay, bool watches_typing) {
  if (!replay.policy) {
    name_host(host_.page_options.base_url);
    replay.policy = {host_.redactor.secrets(), host_.allowed_hosts, named_hosts_};
    replay.policy->start_on(HAG_TRY(page_->url()));
  }
  const agent::Policy& policy = *replay.policy;
  if (!has_secrets(policy.secrets) && policy.allowed_hosts.empty() && policy.local_folder.empty()) return {};
  // The first runs on another thread, so it has a copy of its own.
  browser::Guard guard{[policy](const std::string& url) { return policy.may_load(url).has_value(); }};
  if (watches_typing) {
    guard.may_enter = [&replay](const std::string& origin, const std::string& text) {
      // A local file gives the same origin as a sandboxed frame from anywhere.
      return replay.policy->may_enter(origin == "null" && replay.aims_at_top ? "file://" : origin, text);
    };
  }
  replay.is_guarded = true;
  return browser::set_guard(*page_, std::move(guard));
}

// What a locator and its fingerprint name, and the step's other values unless a page could have them by
// chance.
Variables Evaluator::variables_for(const Expression& locator, const Value& fingerprint) {
  static const RE2 placeholder(R"(\$\{([^}]+)\})");
  Variables variables;
  std::vector<std::string> names = names_in(locator);
  const std::string stored = codegen::lock_json(fingerprint);
  re2::StringPiece rest(stored);
  for (std::string name; RE2::FindAndConsume(&rest, placeholder, &name);) names.push_back(name);
  for (const auto& [name, value] : frame_.replay->variables) {
    if (!value.is_secret() && !agent::is_commonplace(spelling_of(value))) names.push_back(name);
  }
  for (const std::string& name : std::set(names.begin(), names.end())) {
    // It may be a part of a tool's result, such as `found.name`.
    const Slot* slot = locals_.find(name, frame_.floor);
    Outcome<Value> value =
        slot != nullptr ? slot->value : with_code("return " + name, [&](const LockedCode& code) {
          return evaluate(code.expression());
        });
    if (value) variables.emplace_back(name, std::move(*value));
  }
  return variables;
}

Result<void> Evaluator::perform_locked(const grammar::StepStatement& statement, Step& step) {
  Replay& replay = *frame_.replay;
  const Secrets& secrets = host_.redactor.secrets();
  HAG_TRY(check_secrets_in(step, secrets));
  HAG_TRY(guard_page(replay, true));
  if ((step.verb == "open" || step.verb == "new tab") && !step.operands[0].is_null()) {
    const std::string address = HAG_TRY(web_address(step.operands[0].as_text(), host_.page_options.base_url));
    HAG_TRY(replay.policy->may_load(address));
    step.operands[0] = host_.redactor.noticed(address);
  }

  std::map<size_t, Variables> variables_at;
  const std::vector<size_t> operands = locator_operands(step.verb);
  std::vector<Value>& fingerprints = replay.line->fingerprints;
  browser::HealRequests heals;
  replay.aims_at_top = false;
  for (size_t at = 0; at < std::min(operands.size(), fingerprints.size()); ++at) {
    if (fingerprints[at].is_null() || step.operands[operands[at]].is_null()) continue;
    const Variables& variables = variables_at[at] =
        variables_for(*statement.operands[operands[at]], fingerprints[at]);
    heals[operands[at]] = {fill_fingerprint(fingerprints[at], variables), texts_that_vary(variables)};
    replay.aims_at_top = fingerprints[at]["framed"].is_null();
  }
  HAG_TRY(browser::perform(*page_, step, heals));
  replay.actions.push_back(secrets.mask(to_string(step)));

  // From the right, so that the span of an earlier operand still holds.
  for (size_t at = operands.size(); at-- > 0;) {
    const auto heal = heals.find(operands[at]);
    if (heal == heals.end() || !heal->second.is_healed || !heal->second.descriptor) continue;
    const browser::ElementDescriptor& found = *heal->second.descriptor;
    report_heal(Healed::By::fingerprint, step.operands[operands[at]], heal->second.fingerprint, found,
                step.place);
    const grammar::Expression& written = *statement.operands[operands[at]];
    const Variables& variables = variables_at[at];
    const auto source = locator_source(found.locator, variables, names_in(written), secrets);
    if (!source) continue;
    replay.line->source.replace(written.span.begin, written.span.end - written.span.begin, *source);
    fingerprints[at] = ir::blank_fingerprint(found.fingerprint, variables, secrets);
  }
  return {};
}

// A tool gets what a model could have given it, and so a stand-in for each secret.
Outcome<Value> Evaluator::call_from_lock(const std::string& name, Values& arguments,
                                         const Expression& whole) {
  Replay& replay = *frame_.replay;
  const stdlib::Builtin* builtin = host_.library.find(name);
  const auto is_action_of = [&](const Module& module) {
    const auto found = module.functions.find(name);
    return found != module.functions.end() && found->second.declaration->is_action;
  };
  const bool is_action = is_action_of(*replay.script) || is_action_of(program_.main());
  if (builtin != nullptr && is_pure(*builtin) && !(is_action && replay.may_call_tools)) {
    const auto required =
        std::ranges::count(builtin->parameters, false, &stdlib::Builtin::Parameter::optional);
    if (arguments.size() > builtin->parameters.size() || std::ssize(arguments) < required)
      return fault(whole.span, {.message = "write: " + signature(*builtin)});
    return call_builtin(*builtin, arguments, whole);
  }

  std::optional<Fault> fatal;
  std::vector<Tool> tools;
  HAG_TRY(page(whole.span));
  const Frame locked = frame_;
  const Override in_script(frame_, {replay.script, locals_.size()});
  const auto refuse = [&](Error error) { return tl::unexpected(Fault{std::move(error), locked.module}); };
  if (replay.may_call_tools)
    tools = is_action ? action_tools(fatal) : HAG_TRY(model_tools(fatal, replay.span));
  const auto tool = std::ranges::find(tools, name, &Tool::name);
  if (tool == tools.end()) return refuse({.message = fmt::format("this step has no tool `{}`", name)});

  Value given = arguments.empty() || is_action ? Value::Object() : arguments[0];
  if (is_action) {
    const Value::Object& parameters = tool->parameters["properties"].as_object();
    if (arguments.size() > parameters.size())
      return refuse({.message = fmt::format("`{}` takes fewer arguments now", name)});
    for (size_t at = 0; at < arguments.size(); ++at)
      given.edit_object().emplace_back(parameters[at].first, arguments[at]);
  }
  given = conceal_value(host_.redactor.secrets(), given);
  const std::string description = fmt::format("{}({})", name, to_string(given));

  // An action is the script's own code, and types its secrets where it likes.
  if (const Result<void> guarded = guard_page(replay, false); !guarded) return refuse(guarded.error());
  note_action();
  const auto start = Clock::now();
  const Duration allowed = time_allowed(agent::Task().within).value_or(agent::Task().within);
  const Result<Value> result = tool->call(given, {allowed, host_.page_options.cancellation});
  emit(StepFinished{description, replay.place, elapsed_since(start),
                    result ? std::nullopt : std::optional(masked(result.error()))});
  if (fatal) return tl::unexpected(std::move(*fatal));
  if (!result) return refuse(result.error());
  Value value = host_.redactor.noticed(*result);
  replay.actions.push_back(
      fmt::format("{}, which gave {}", description, describe(host_.redactor.masked(value))));
  return value;
}

}  // namespace hag::interpreter
