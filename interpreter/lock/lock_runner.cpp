#include "interpreter/lock/lock_runner.hpp"

#include <algorithm>

#include "grammar/format.hpp"
#include "interpreter/lock/answers.hpp"
#include "interpreter/lock/entry_writer.hpp"
#include "interpreter/lock/model_calls.hpp"
#include "interpreter/lock/replay.hpp"
#include "interpreter/lock/written_locators.hpp"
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
std::string gap_in(const Lock& lock, const OldEntry& old, bool lacks_answer) {
  const std::string file = lock.path().string();
  if (!old.known)
    return file + (lock.find_all(old.key).empty() ? " has no entry for it" : " has it only for other values");
  if (!old.known->entry.needs_model.empty()) return old.known->entry.needs_model;
  return lacks_answer ? file + " has no way to read its answer" : "";
}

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
    if (evaluator_.module().lock && host_.locks.locks_ai_steps) return fulfil_from_lock(request, model);
    return model.hand_over("it has no lock");
  }

  Result<void> perform(const StepRequest& request) override {
    const std::vector<HealTarget> targets = HAG_TRY(locators_.targets_of(request));
    if (!targets.empty()) return perform_healing(evaluator_, request, targets);
    return evaluator_.at(request.blamed, evaluator_.page_in_use()->perform(request.step));
  }

 private:
  // A body that the script has. It stays as it is, whatever the model does.
  Result<Value> fulfil_from_body(AiRequest& request, ModelCall& model) {
    const grammar::AiStep& step = request.step;
    const auto run_body = [&]() -> Result<Value> {
      const Value value = HAG_TRY(evaluator_.body_value(*step.body));
      return evaluator_.at(step.head, fit_answer(request, value));
    };
    Result<Value> answer = run_before_model(evaluator_, [&] {
      return evaluator_.try_until_it_acts(step.head, run_body, &request.task.already_done);
    });
    if (answer || !is_failure(answer.error())) return answer;
    return model.take_over(std::move(answer.error()));
  }

  Result<Value> fulfil_from_lock(AiRequest& request, ModelCall& model) {
    Lock& lock = *evaluator_.module().lock;
    const AiAnchor& anchor = lock.anchors().of(request.step);
    agent::Task& task = request.task;
    task.variables = named_values(anchor, request.inserted, host_.secrets());
    task.uses_answer = anchor.gives_answer;
    if (anchor.key.is_computed && !values_key({{"", request.instruction}}, host_.secrets()))
      return model.hand_over("its instruction is computed from a secret");

    OldEntry old = look_up(lock, anchor, request);
    Replay replay(evaluator_, request, old.known ? old.known->entry : LockEntry());
    const std::string gap = gap_in(lock, old, anchor.gives_answer && !replay.can_answer());
    // Once a check has turned to the model, it stays with it: the evidence so far may be of a page half
    // loaded.
    const bool replays = !model.was_asked_in_this_check() &&
                         (gap.empty() || (!replay.entry().body.empty() && can_ask_model(host_)));
    std::optional<Error> failed;
    if (replays) {
      Result<Value> answer = replay.run(gap.empty() && anchor.gives_answer);
      if (answer) HAG_TRY(evaluator_.at(request.step.head, keep_heals(lock, *old.known, replay)));
      if (answer ? gap.empty() : !is_failure(answer.error())) return answer;
      if (!answer) failed = std::move(answer.error());
      task.already_done = replay.actions();
    }

    task.compile = replay.entry().needs_model.empty() || failed || task.verb == agent::Task::Verb::ask ||
                   host_.locks.updates;
    Value answer = HAG_TRY(failed ? model.take_over(std::move(*failed)) : model.hand_over(gap));
    agent::Outcome* outcome = model.outcome();
    if (outcome == nullptr || !task.compile) return answer;
    add_end_check(outcome->routine, task, *evaluator_.page_in_use());
    old.lines_to_keep = HAG_TRY(replay.lines_to_keep(outcome->answer));
    HAG_TRY(evaluator_.at(request.step.head, write_entry(lock, host_, task, *outcome, old)));
    return answer;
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

  Result<void> keep_heals(Lock& lock, const Locked& known, const Replay& replay) const {
    if (host_.locks.frozen || replay.entry() == known.entry) return {};
    lock.put(known.key, replay.entry());
    return lock.save();
  }

  Evaluator& evaluator_;
  const Host& host_;
  WrittenLocators locators_;
};

}  // namespace

std::unique_ptr<LockPolicy> new_lock_runner(Evaluator& evaluator) {
  return std::make_unique<LockRunner>(evaluator);
}

}  // namespace hag::interpreter
