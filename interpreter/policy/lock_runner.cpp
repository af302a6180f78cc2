#include "interpreter/policy/lock_runner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grammar/format.hpp"
#include "interpreter/author/workbench.hpp"
#include "interpreter/lock/answers.hpp"
#include "interpreter/lock/model_calls.hpp"
#include "interpreter/lock/replay.hpp"
#include "interpreter/lock/written_locators.hpp"
#include "interpreter/policy/entry_writer.hpp"
#include "interpreter/policy/recorded_step.hpp"
#include "runtime/agent/done_steps.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::interpreter {
namespace {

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

// Why the lock cannot do the step alone, or "" if it can.
std::string gap_in(Lock& lock, const OldEntry& old, const agent::Task& task, const stdlib::Library& library) {
  const std::string file = lock.path().string();
  if (!old.known)
    return file + (lock.find_all(old.key).empty() ? " has no entry for it" : " has it only for other values");
  const LockEntry& entry = old.known->entry;
  if (!entry.needs_model.empty()) return entry.needs_model;
  if (entry.is_unconfirmed)
    return "its body in " + file + " was inferred from clicks by an earlier hag, and has not been confirmed";
  const Result<const LockedCode*> code = lock.code(codegen::source_of(entry.body), library);
  return task.uses_answer && code && !(*code)->answers ? file + " has no way to read its answer" : "";
}

// While it lives, what a body does is noted, for a model that may have to take over.
class RepeatGuard {
 public:
  RepeatGuard(Evaluator& evaluator, AiRequest& request)
      : done_(steps_for(evaluator, request)),
        in_evaluator_(evaluator.done_steps(), done_ ? done_.get() : evaluator.done_steps()),
        in_task_(request.task.done, done_.get()) {}

 private:
  static std::unique_ptr<agent::DoneSteps> steps_for(Evaluator& evaluator, const AiRequest& request) {
    if (!request.task.acts() || !can_ask_model(evaluator.host())) return nullptr;
    // If there can be no page, the body's first step will say why.
    const Result<Page*> page = evaluator.page(request.step.head);
    return page ? std::make_unique<agent::DoneSteps>(**page) : nullptr;
  }

  std::unique_ptr<agent::DoneSteps> done_;
  Override<agent::DoneSteps*> in_evaluator_;
  Override<agent::DoneSteps*> in_task_;
};

class LockRunner final : public LockPolicy {
 public:
  explicit LockRunner(Evaluator& evaluator)
      : evaluator_(evaluator), host_(evaluator.host()), locators_(evaluator) {}

  void begin(const grammar::Test* test) override {
    const Module& main = evaluator_.program().main();
    const std::string file = quote(std::filesystem::path(main.source().name()).filename().string());
    locators_.set_caller(test != nullptr ? file + ", test " + grammar::on_one_line(main.script, *test->name)
                                         : file);
  }

  Result<void> end() override {
    for (const auto& module : evaluator_.program().modules) {
      const Result<void> saved = module->lock ? module->lock->save() : Result<void>();
      if (!saved) return error_at(*module, {}, saved.error());
    }
    return {};
  }

  Result<Value> fulfil(AiRequest& request) override {
    ModelCall model(evaluator_, request);
    if (request.step.body) return fulfil_from_body(request, model);
    Value answer;
    HAG_TRY(record_as_one(evaluator_, request.task, [&]() -> Result<LockEntry> {
      if (evaluator_.module().lock && host_.locks.locks_ai_steps)
        return fulfil_from_lock(request, model, answer);
      answer = HAG_TRY(model.hand_over("it has no lock"));
      return LockEntry{.needs_model = "it has no lock"};
    }));
    return answer;
  }

  Result<void> perform(const StepRequest& request) override {
    const std::vector<HealTarget> targets = HAG_TRY(locators_.targets_of(request));
    if (!targets.empty()) return perform_healing(evaluator_, request, targets);
    return evaluator_.at(request.blamed, evaluator_.page_in_use()->perform(request.step));
  }

 private:
  // What the lock has done for a step by the time that a model is needed.
  struct Attempt {
    OldEntry old;
    std::string gap;
    OldBody body;
    Tape tape;
    std::optional<Error> failure;
  };

  // A body that the script has. It stays as it is, whatever the model does.
  Result<Value> fulfil_from_body(AiRequest& request, ModelCall& model) {
    const grammar::AiStep& step = request.step;
    const auto run_body = [&]() -> Result<Value> {
      const Value value = HAG_TRY(evaluator_.body_value(*step.body));
      return evaluator_.at(step.head, fit_answer(request.task, value));
    };
    const RepeatGuard guard(evaluator_, request);
    Result<Value> answer = run_before_model(evaluator_, [&] {
      return evaluator_.try_until_it_acts(step.head, run_body, &request.task.already_done);
    });
    if (answer || !is_failure(answer.error())) return answer;
    return model.take_over(std::move(answer.error()));
  }

  // Gives the entry that stands for what was done.
  Result<LockEntry> fulfil_from_lock(AiRequest& request, ModelCall& model, Value& answer) {
    Lock& lock = *evaluator_.module().lock;
    const AiAnchor& anchor = lock.anchors().of(request.step);
    agent::Task& task = request.task;
    task.variables = named_values(anchor, request.inserted, host_.secrets());
    task.uses_answer = anchor.gives_answer;
    if (anchor.key.is_computed && !values_key({{"", request.instruction}}, host_.secrets())) {
      const LockEntry none{.needs_model = "its instruction is computed from a secret"};
      answer = HAG_TRY(model.hand_over(none.needs_model));
      return reported(request, none, false);
    }

    Attempt attempt{look_up(lock, anchor, request)};
    attempt.gap = gap_in(lock, attempt.old, task, host_.library);
    if (attempt.old.known) attempt.body.entry = attempt.old.known->entry;
    // Once a check has turned to the model, it stays with it: the body may have met a page half loaded.
    if (!attempt.gap.empty() || model.was_asked_in_this_check())
      return fulfil_by_model(request, model, attempt, answer);

    const RepeatGuard guard(evaluator_, request);
    Replay replay(evaluator_, request, attempt.body.entry, can_ask_model(host_) ? &attempt.tape : nullptr);
    Result<Value> replayed = replay.run();
    attempt.body.entry.body = replay.healed_body();
    if (replayed) {
      answer = std::move(*replayed);
      HAG_TRY(evaluator_.at(request.step.head, keep_heals(lock, *attempt.old.known, attempt.body.entry)));
      return reported(request, attempt.body.entry, true);
    }
    if (!is_failure(replayed.error())) return tl::unexpected(std::move(replayed.error()));
    attempt.failure = std::move(replayed.error());
    attempt.body.open_branch = replay.open_branch();
    task.already_done = replay.actions();
    return fulfil_by_model(request, model, attempt, answer);
  }

  Result<LockEntry> fulfil_by_model(AiRequest& request, ModelCall& model, Attempt& attempt, Value& answer) {
    const LockEntry known = attempt.body.entry;
    Workbench bench(evaluator_, request.step.head, request.task, std::move(attempt.tape),
                    std::move(attempt.body));
    const bool wants_body = known.needs_model.empty() || host_.locks.updates;
    const Override author(request.task.author, wants_body ? &bench : nullptr);
    const std::string remedy =
        known.is_unconfirmed
            ? fmt::format("read it with `hag lock show` and confirm it with `hag lock accept {}`",
                          evaluator_.module().source().name())
            : ModelCall::usual_remedy;
    answer = HAG_TRY(attempt.failure ? model.take_over(std::move(*attempt.failure))
                                     : model.hand_over(attempt.gap, remedy));
    if (!model.was_called()) return bench.entry();
    if (!wants_body) return reported(request, known, false);
    Lock& lock = *evaluator_.module().lock;
    LockEntry entry = HAG_TRY(
        evaluator_.at(request.step.head, write_entry(lock, host_, request.task, bench.entry(), attempt.old)));
    return reported(request, std::move(entry), false, bench.objection());
  }

  // A check that looks again tells of each outcome once.
  LockEntry reported(const AiRequest& request, LockEntry entry, bool is_replayed,
                     const std::string& objection = "") {
    using By = AiStepDone::By;
    const By by = is_replayed ? By::lock : entry.needs_model.empty() ? By::model_locking : By::model;
    if (!told_.emplace(&request.step, by).second) return entry;
    const Secrets& secrets = host_.secrets();
    host_.emit(AiStepDone{
        by, secrets.mask(grammar::on_one_line(evaluator_.module().script, request.step)), request.task.place,
        by == By::model ? "" : secrets.mask(codegen::source_of(entry.body)),
        secrets.mask(objection.empty() ? entry.needs_model : "its body was turned down: " + objection)});
    return entry;
  }

  OldEntry look_up(Lock& lock, const AiAnchor& anchor, const AiRequest& request) const {
    const Secrets& secrets = host_.secrets();
    OldEntry old{anchor.key_for(conceal(secrets, request.instruction.text_or_empty()))};
    old.known = best_entry(lock, old.key, request.task.variables, secrets);
    if (old.known || host_.locks.frozen) return old;
    // Another run may have paid for it since this one began.
    lock.refresh();
    old.known = best_entry(lock, old.key, request.task.variables, secrets);
    return old;
  }

  Result<void> keep_heals(Lock& lock, const Locked& known, const LockEntry& healed) const {
    if (host_.locks.frozen || healed == known.entry) return {};
    lock.put(known.key, healed);
    return lock.save();
  }

  Evaluator& evaluator_;
  const Host& host_;
  WrittenLocators locators_;
  std::set<std::pair<const grammar::AiStep*, AiStepDone::By>> told_;
};

}  // namespace

std::unique_ptr<LockPolicy> new_lock_runner(Evaluator& evaluator) {
  return std::make_unique<LockRunner>(evaluator);
}

}  // namespace hag::interpreter
