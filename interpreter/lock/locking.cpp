// The evaluator's AI steps that have no body of their own: the lock first, and what a model does goes into
// it.
#include <fmt/format.h>

#include <algorithm>

#include "codegen/lock/body.hpp"
#include "grammar/format.hpp"
#include "interpreter/eval/ai_request.hpp"
#include "runtime/agent/compile/reading.hpp"
#include "runtime/agent/compile/wording.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/spellings.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::interpreter {
namespace {

using codegen::LockLine;
using LineRole = LockedCode::Role;

// The names that an entry is kept for, if they all have the values that they had then.
std::optional<size_t> count_matching(const LockKey& key, const Variables& variables, const Secrets& secrets) {
  const Value pinned = parse_value(key.values).value_or(Value());
  Variables current;
  for (const auto& variable : variables) {
    if (pinned.find(variable.first) != nullptr) current.push_back(variable);
  }
  return values_key(current, secrets) == key.values ? std::optional(current.size()) : std::nullopt;
}

// An entry for these very values beats one for any.
std::optional<Locked> best_entry(const Lock& lock, const LockKey& anchor, const Variables& variables,
                                 const Secrets& secrets) {
  std::optional<Locked> best;
  size_t most = 0;
  for (Locked& candidate : lock.find_all(anchor)) {
    const std::optional<size_t> count = count_matching(candidate.key, variables, secrets);
    if (!count || (best && *count <= most)) continue;
    most = *count;
    best = std::move(candidate);
  }
  return best;
}

Variables named_values(const AiAnchor& anchor, const Value::List& inserted, const Secrets& secrets) {
  Variables variables;
  for (size_t at = 0; at < anchor.placeholders.size(); ++at) {
    std::string name = anchor.placeholders[at].name;
    const Value secret = reveal(secrets, stand_in(name));
    if (secret.is_secret() && !(secret == inserted[at])) name += "_value";
    if (std::ranges::find(variables, name, &Variables::value_type::first) == variables.end())
      variables.emplace_back(std::move(name), inserted[at]);
  }
  return variables;
}

LockLine line_for(const codegen::BodyLine& written, const LockedCode& code) {
  LockLine line{written.source};
  if (code.role != LineRole::step) return line;
  for (const size_t at : locator_operands(code.statement().as<grammar::StepStatement>()->step->verb))
    line.fingerprints.push_back(at < written.fingerprints.size() ? written.fingerprints[at] : Value());
  while (!line.fingerprints.empty() && line.fingerprints.back().is_null()) line.fingerprints.pop_back();
  return line;
}

// A model that repairs a step may only have to agree that it is done, and then sees nothing change.
void add_end_check(agent::Routine& routine, const agent::Task& task, Page& page) {
  if (!routine.end_check.empty() || task.already_done.empty() || task.verb != agent::Task::Verb::ai) return;
  const std::vector<std::string> texts = texts_that_vary(task.variables);
  const Value start = Value::Object{{"url", ""},
                                    {"texts", Value::List()},
                                    {"data", Value::List()},
                                    {"varying", Value::List(texts.begin(), texts.end())},
                                    {"followsData", !texts.empty()}};
  const Deadline deadline(page.options().timeout, page.options().cancellation);
  const Value signs = browser::observe(page, std::nullopt, "endSigns", start, deadline).value_or(Value());
  for (const Value& sign : signs.list_or_empty()) {
    agent::Reading check = agent::reading_from_wire(sign);
    if (agent::evaluate(page, check, std::nullopt, deadline) == Value(true))
      routine.end_check.push_back(std::move(check));
  }
}

// A failure says why the step will need a model.
Result<std::vector<LockLine>> lines_of(const codegen::Body& body, const agent::Task& task,
                                       const Value& answer, Lock& lock, const stdlib::Library& library) {
  if (!body.needs_model.empty()) return failure(body.needs_model);
  std::vector<codegen::BodyLine> written = body.steps;
  written.insert(written.end(), body.end_check.begin(), body.end_check.end());
  if (body.answer && task.verb == agent::Task::Verb::ask) {
    written.push_back({fmt::format("if {} {{ return {} }}", *body.answer, answer.is_true())});
  } else if (body.answer && task.uses_answer) {
    written.push_back({"return " + *body.answer});
  }
  std::vector<LockLine> lines;
  for (codegen::BodyLine& line : written) {
    line.source = grammar::laid_out_statement(std::move(line.source));
    const Result<const LockedCode*> code = lock.code(line.source, library);
    if (!code) return failure("what the model did cannot be written as code: " + code.error().message);
    lines.push_back(line_for(line, **code));
  }
  return lines;
}

}  // namespace

Outcome<Value> Evaluator::fulfil_from_lock(AiRequest& request) {
  Lock& lock = *frame_.module->lock;
  const Secrets& secrets = host_.redactor.secrets();
  const AiAnchor& anchor = lock.anchors().of(request.step);
  agent::Task& task = request.task;
  task.variables = named_values(anchor, request.inserted, secrets);
  task.uses_answer = anchor.gives_answer;
  if (anchor.key.is_computed && !values_key({{"", request.instruction}}, secrets))
    return hand_to_model(request, "its instruction is computed from a secret");

  const LockKey key = anchor.key_for(conceal(secrets, request.instruction.text_or_empty()));
  std::optional<Locked> known = best_entry(lock, key, task.variables, secrets);
  if (!known && !host_.frozen) {
    lock.refresh();
    known = best_entry(lock, key, task.variables, secrets);
  }
  Replay replay = new_replay(request.step.head, task.variables);
  replay.scope = task.scope;
  replay.may_call_tools = task.verb == agent::Task::Verb::ai;
  if (known) replay.entry = known->entry;

  const bool is_ask = task.verb == agent::Task::Verb::ask;
  const bool can_answer = std::ranges::any_of(replay.entry.body, [&](const LockLine& line) {
    const Result<const LockedCode*> code = lock.code(line.source, host_.library);
    return code && (*code)->role == (is_ask ? LineRole::evidence : LineRole::answer);
  });
  const bool is_marked = !replay.entry.needs_model.empty();
  const std::string file = lock.path().string();
  std::string gap;
  if (!known) {
    gap = file + (lock.find_all(key).empty() ? " has no entry for it" : " has it only for other values");
  } else if (is_marked) {
    gap = replay.entry.needs_model;
  } else if (anchor.gives_answer && !can_answer) {
    gap = file + " has no way to read its answer";
  }

  // Once a check has turned to the model, it stays with it: the evidence so far may be of a page half loaded.
  const Asked* asked = asked_before(request);
  const bool is_with_model = asked != nullptr && asked->times > 0;
  const bool replays = !is_with_model && (gap.empty() || (!replay.entry.body.empty() && can_ask_model()));
  std::optional<Fault> failed;
  if (replays) {
    Outcome<Value> answer = run_locked(request, replay, gap.empty() && anchor.gives_answer);
    if (answer && !host_.frozen && !(replay.entry == known->entry)) {
      lock.put(known->key, replay.entry);
      HAG_TRY(at(request.step.head, lock.save()));
    }
    if (answer ? gap.empty() : !answer.error().is_failure()) return answer;
    if (!answer) failed = std::move(answer.error());
    task.already_done = replay.actions;
  }

  task.compile = !is_marked || failed || is_ask || host_.updates;
  const Value answer = HAG_TRY(failed ? take_over(request, std::move(*failed)) : hand_to_model(request, gap));
  if (!request.fresh || !task.compile) return answer;
  add_end_check(request.fresh->routine, task, *page_);
  HAG_TRY(keep_in_lock(request, replay, key, known));
  return answer;
}

// The part of the old body that the new one starts with. Of an `ask`, that is the evidence for the other
// answer, unless the page shows it too.
Outcome<std::vector<LockLine>> Evaluator::lines_to_keep(const AiRequest& request, Replay& replay) {
  std::vector<LockLine> kept = replay.entry.body;
  kept.resize(replay.lines_done);
  if (request.task.verb != agent::Task::Verb::ask) return kept;
  Watch one_look{.end = now(), .is_body = true};
  const Override watching(watch_, &one_look);
  HAG_TRY(apart(replay, [&]() -> Outcome<Value> {
    for (const LockLine& line : replay.entry.body) {
      const Result<const LockedCode*> code = replay.script->lock->code(line.source, host_.library);
      const bool is_against = code && (*code)->role == LineRole::evidence &&
                              (*code)->evidence_for() != request.fresh->answer.is_true();
      if (is_against && HAG_TRY(answer_shown_by(line)).is_null()) kept.push_back(line);
    }
    return Value();
  }));
  return kept;
}

Outcome<void> Evaluator::keep_in_lock(const AiRequest& request, Replay& replay, LockKey key,
                                      const std::optional<Locked>& known) {
  Lock& lock = *frame_.module->lock;
  const Secrets& secrets = host_.redactor.secrets();
  const agent::Task& task = request.task;
  const codegen::Body body = codegen::write_body(task, *request.fresh, secrets);
  const Result<std::vector<LockLine>> added =
      lines_of(body, task, request.fresh->answer, lock, host_.library);
  LockEntry entry{HAG_TRY(lines_to_keep(request, replay))};
  const bool is_ask = task.verb == agent::Task::Verb::ask;
  const bool has_old_lines = !entry.body.empty();
  if (!added && is_ask && has_old_lines) return {};  // The other answer can still be replayed.

  Variables pinned = task.variables;
  if (added) {
    const Value pinned_before = has_old_lines ? parse_value(known->key.values).value_or(Value()) : Value();
    std::erase_if(pinned, [&](const auto& variable) {
      const auto uses_it = [&](const LockLine& line) {
        return lock.code(line.source, host_.library).value()->names.contains(variable.first);
      };
      const auto spells_it = [&](const LockLine& line) {
        return agent::has_words(line.source, spelling_of(variable.second));
      };
      const bool is_used_before =
          !is_ask && std::ranges::any_of(entry.body, uses_it) && std::ranges::none_of(*added, spells_it);
      return pinned_before.find(variable.first) == nullptr &&
             (is_used_before || body.used_variables.contains(variable.first));
    });
    const bool leads = is_ask && request.fresh->answer.is_true();
    entry.body.insert(leads ? entry.body.begin() : entry.body.end(), added->begin(), added->end());
  }

  const std::optional<std::string> values = values_key(pinned, secrets);
  key.values = values.value_or("");
  if (!added || !values) {
    const bool was_marked = known && !known->entry.needs_model.empty();
    entry = {.needs_model = was_marked ? known->entry.needs_model
                            : added    ? "it depends on a value that is computed from a secret"
                                       : secrets.mask(added.error().message)};
    // Where other values have a body that works, the mark is for these only.
    if (!known || was_marked) key.values = known ? known->key.values : "";
  }
  if (known && !known->key.values.empty()) lock.put(known->key, std::nullopt);
  if (!known || !(known->entry == entry)) {
    emit(Note{entry.needs_model.empty()
                  ? fmt::format("{} in {}", known ? "updated" : "kept", lock.path().string())
                  : "this step will need a model each time: " + entry.needs_model});
  }
  lock.put(key, std::move(entry));
  return at(replay.span, lock.save());
}

}  // namespace hag::interpreter
