#include "interpreter/lock/replay.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grammar/walk.hpp"
#include "interpreter/lock/answers.hpp"
#include "interpreter/lock/inlining.hpp"
#include "interpreter/lock/model_calls.hpp"
#include "interpreter/lock/words.hpp"
#include "runtime/browser/context/effects.hpp"
#include "runtime/core/fingerprints.hpp"
#include "runtime/core/spellings.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/verb_traits.hpp"
#include "runtime/ir/fingerprints.hpp"

namespace hag::interpreter {

std::vector<std::string> names_in(const grammar::Expression& expression) {
  std::vector<std::string> names;
  const auto note = [&](const grammar::Expression& part) {
    if (const auto* variable = part.as<grammar::Variable>()) names.push_back(variable->name);
    return true;
  };
  grammar::walk(expression, {.expression = note});
  return names;
}

std::set<std::string> routes_that_may_fail(const LockEntry& entry) {
  std::set<std::string> routes;
  for (const codegen::Claim& claim : entry.claims) {
    if (claim.kind == "may-fail") routes.insert(claim.text);
  }
  return routes;
}

Replay::Replay(Evaluator& evaluator, const AiRequest& request, const LockEntry& entry, Tape* tape)
    : LockSandbox(evaluator, request.step.head,
                  {.variables = request.task.variables,
                   .scope = request.task.scope,
                   .may_act = request.task.acts(),
                   .may_call_tools = request.task.verb == agent::Task::Verb::ai,
                   .tape = tape}),
      request_(request),
      body_(entry.body),
      may_fail_(routes_that_may_fail(entry)) {}

Result<Value> Replay::run() {
  const auto run_code = [&](const LockedCode& code) {
    code_ = &code;
    // A body that acts runs once, so what it reads first is waited for, as in a script.
    Result<Value> answer = code.acts || !code.tools.empty()
                               ? evaluator().run_once([&] { return run_statements(); })
                               : evaluator().try_until_it_acts({}, [&] { return give(nullptr); });
    if (!answer) note_failure(answer.error());
    return answer;
  };
  const auto in_sandbox = [&]() -> Result<Value> {
    Value answer = HAG_TRY(enter([&] { return with_code(codegen::source_of(body_), run_code); }));
    HAG_TRY(evaluator().at(request_.step.head, await_writes()));
    HAG_TRY(evaluator().at(request_.step.head, require_no_fault()));
    return answer;
  };
  // The step's `within` was meant for a model, which is far slower than a page.
  return run_before_model(evaluator(), [&] { return evaluator().with_usual_limits(in_sandbox); });
}

// The last `return` is tried again until its value fits, since the page may still be on its way.
Result<Value> Replay::run_statements() {
  const std::vector<grammar::Statement>& statements = code_->block->statements;
  const auto* last = statements.empty() ? nullptr : statements.back().as<grammar::Return>();
  if (last == nullptr || !last->value) return give(nullptr);
  for (const grammar::Statement& statement : std::span(statements).first(statements.size() - 1)) {
    if (HAG_TRY(evaluator().execute(statement)) != Evaluator::Flow::leave) continue;
    return evaluator().at({}, fitted(evaluator().take_returned()));
  }
  if (!request_.task.uses_answer && code_->tools.empty()) return Value();
  return evaluator().try_until_it_acts({}, [&] { return give(last->value.get()); });
}

// With no expression, the whole body is run.
Result<Value> Replay::give(const grammar::Expression* answer) {
  const Value value =
      HAG_TRY(answer != nullptr ? evaluator().evaluate(*answer) : evaluator().body_value(*code_->block));
  return evaluator().at(answer != nullptr ? answer->span : grammar::Span(), fitted(value));
}

Result<Value> Replay::fitted(const Value& answer) const {
  if (!request_.task.uses_answer) return Value();
  if (answer.is_null()) return failure("the body gave no answer");
  return fit_answer(request_.task, answer);
}

void Replay::note_failure(const Error& error) {
  const ErrorOrigin& origin = origin_of(error);
  const auto find = [&](const grammar::Statement& statement) {
    const auto* step = statement.as<grammar::StepStatement>();
    if (step != nullptr && has_trait(step->step->verb, Trait::fails) && origin.module == &code_->module &&
        statement.span.begin == origin.span.begin)
      open_branch_ = code_->module.source().position(statement.span.begin).line - 1;
    return true;
  };
  for (const grammar::Statement& statement : code_->block->statements) grammar::walk(statement, {find});
}

// Gives whether there was any to wait for.
Result<bool> Replay::await_writes() {
  if (!requests_) return false;
  const size_t begin = std::exchange(unanswered_from_, requests_->requests_seen());
  if (requests_->tally(begin).open == 0) return false;
  const Duration usual = page().options().timeout;
  const Deadline deadline(evaluator().time_allowed(usual).value_or(usual), page().options().cancellation);
  HAG_TRY(browser::await_effects(page().context(), {Query::Moment::after_effects, true}, deadline));
  return true;
}

// A page may look the same whether or not its server did as it was asked.
Result<void> Replay::require_no_fault() const {
  if (!requests_) return {};
  for (const agent::RequestWatch::Fault& fault : requests_->faults()) {
    if (may_fail_.contains(fault.route)) continue;
    return failure(
        fmt::format("the page's request {} ended in {}", fault.route, fault.outcome),
        {fmt::format("if that never matters, add this to the step's entry in the lock: @may-fail {}",
                     quote(fault.route))});
  }
  return {};
}

// A page may say "Saved" before its server has answered, and take that back.
Result<void> Replay::on_check(const grammar::Expression& condition) {
  const bool has_waited = HAG_TRY(evaluator().at(condition.span, await_writes()));
  HAG_TRY(evaluator().at(condition.span, require_no_fault()));
  if (has_waited && !HAG_TRY(evaluator().holds(condition, "`expect`")))
    return evaluator().fault(condition.span, {.message = "the check held only until the server answered"});
  return LockSandbox::on_check(condition);
}

Result<void> Replay::act(const StepRequest& request) {
  HAG_TRY(evaluator().at(request.blamed, require_no_fault()));
  if (!requests_) unanswered_from_ = requests_.emplace(page()).requests_seen();
  Tape* tape = options().tape;
  Effect effect{.step = request.step, .is_replayed = true};
  // If the check that follows fails, a model's new one has to be false of this page.
  if (tape != nullptr && code_->checked_steps.contains(&request.statement)) effect.page = tape->copy(page());
  HAG_TRY(perform_healing(evaluator(), request, targets_of(request)));
  if (tape == nullptr) return {};
  // The model is shown the body as it has healed, so that is what the tape must have.
  for (size_t at = 0; at < request.statement.operands.size(); ++at) {
    if (const auto heal = heals_.find(request.statement.operands[at].get()); heal != heals_.end())
      effect.step.operands[at] = heal->second.locator;
  }
  tape->add(std::move(effect));
  return {};
}

std::vector<HealTarget> Replay::targets_of(const StepRequest& request) {
  const Secrets& secrets = evaluator().host().secrets();
  std::vector<HealTarget> targets;
  guard().aim_at_top(false);
  for (const size_t at : locator_operands(request.step.verb)) {
    const grammar::Expression* written = request.statement.operands[at].get();
    const Value stored = written != nullptr ? code_->fingerprint_in(body_, *written) : Value();
    if (stored.is_null() || request.statement.is_optional) continue;
    const Variables variables = variables_for(*written, stored);
    const auto remember = [this, variables, written, &secrets](const Sighting& sighting) -> Result<void> {
      if (!sighting.is_healed || !sighting.element) return {};
      const auto source = locator_source(sighting.locator, variables, names_in(*written), secrets);
      const bool is_on_one_line = code_->module.source().slice(written->span).find('\n') == std::string::npos;
      if (!source || !is_on_one_line) return {};
      heals_[written] = {sighting.locator, *source,
                         ir::blank_fingerprint(sighting.element->fingerprint, variables, secrets)};
      return {};
    };
    const Value fingerprint = fill_fingerprint(stored, variables);
    targets.push_back({.operand = at,
                       .written = request.step.operands[at],
                       .request = {fingerprint, texts_that_vary(variables)},
                       .old_element = fingerprint,
                       .lock = script_lock(),
                       .stored = stored,
                       .variables = variables,
                       .remember = remember});
    guard().aim_at_top(stored["framed"].is_null());
  }
  return targets;
}

// What a locator and its fingerprint name, and the step's other values unless a page could have them by
// chance.
Variables Replay::variables_for(const grammar::Expression& locator, const Value& fingerprint) {
  std::vector<std::string> names = names_in(locator);
  std::ranges::move(names_in_fingerprint(fingerprint), std::back_inserter(names));
  for (const auto& [name, value] : options().variables) {
    if (!value.is_secret() && !is_commonplace(spelling_of(value))) names.push_back(name);
  }
  Variables variables;
  for (const std::string& name : std::set(names.begin(), names.end())) {
    // It may be a part of a tool's result, such as `found.name`.
    const Value* known = evaluator().variable(name);
    Result<Value> value =
        known != nullptr ? *known : with_code("return " + name, [&](const LockedCode& code) {
          return evaluator().evaluate(code.expression());
        });
    if (value) variables.emplace_back(name, std::move(*value));
  }
  return variables;
}

codegen::LockBody Replay::healed_body() const {
  if (heals_.empty()) return body_;
  std::vector<Edit> edits;
  edits.reserve(heals_.size());
  for (const auto& [locator, heal] : heals_) edits.push_back({locator->span, heal.source});
  const codegen::LockBody lines = codegen::lines_of(with_edits(codegen::source_of(body_), std::move(edits)));
  codegen::LockBody healed = body_;
  for (size_t at = 0; at < healed.size(); ++at) healed[at].text = lines.at(at).text;
  for (const auto& [locator, heal] : heals_) code_->set_fingerprint(healed, *locator, heal.fingerprint);
  return healed;
}

}  // namespace hag::interpreter
