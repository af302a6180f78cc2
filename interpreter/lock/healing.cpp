// The evaluator's healing of the locators that stand in a script.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "codegen/lock/body.hpp"
#include "grammar/format.hpp"
#include "interpreter/eval/ai_request.hpp"
#include "runtime/browser/context/guard.hpp"
#include "runtime/core/fingerprints.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/text.hpp"
#include "runtime/ir/fingerprints.hpp"
#include "runtime/secrets/secrets.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {
namespace {

bool is_bound(const Locator& locator) {
  return locator.node().kind == Locator::Kind::element || std::ranges::any_of(locator.node().parts, is_bound);
}

// Whether the step stopped for want of its element, and so did nothing.
bool lacks_element(const Error& error) {
  return error.kind == ErrorKind::failure &&
         (error.message.starts_with("nothing matches ") ||
          std::ranges::count(error.hints, "nothing on the page is clearly the same control") > 0);
}

bool is_same_control(const Value& one, const Value& other) {
  return std::ranges::all_of(std::array{"role", "names", "marks", "row", "section", "rank", "framed"},
                             [&](const char* field) { return one[field] == other[field]; });
}

}  // namespace

// One locator of a step that is about to be done.
struct Evaluator::Target {
  const LocatorAnchor& anchor;
  size_t operand;
  Value written;
  Variables variables;
  LockKey key;  // For exactly this occasion.
  std::optional<Locked> known;
  bool is_chosen_by_model = false;  // In this run.

  LockKey key_for_any_values() const {
    LockKey general = key;
    general.values.clear();
    return general;
  }

  std::vector<std::string> names() const {
    std::vector<std::string> all;
    std::ranges::transform(variables, std::back_inserter(all), &Variables::value_type::first);
    return all;
  }
};

void Evaluator::report_heal(Healed::By by, const Value& before, const Value& old_look,
                            const browser::ElementDescriptor& after, const Place& place) const {
  const Secrets& secrets = host_.redactor.secrets();
  emit(Healed{by, secrets.mask(to_string(before)), secrets.mask(to_string(after.locator)), place,
              host_.redactor.masked(old_look), host_.redactor.masked(after.fingerprint)});
}

// Nothing for a locator that cannot heal.
Outcome<std::optional<Evaluator::Target>> Evaluator::heal_target(const Expression& locator, size_t operand,
                                                                 const Value& written) {
  Lock& lock = *frame_.module->lock;
  const LocatorAnchor& anchor = lock.anchors().of(locator);
  // An item of `all` or `for` is one element of this very page.
  if (is_bound(written.as_locator())) return std::nullopt;
  Target target{anchor, operand, written, {}, anchor.key};
  for (const Placeholder& placeholder : anchor.placeholders)
    target.variables.emplace_back(placeholder.name, HAG_TRY(evaluate(*placeholder.expression)));
  if (!anchor.is_plain || !anchor.placeholders.empty()) {
    const auto values = values_key({{"locator", to_string(written.as_locator())}}, host_.redactor.secrets());
    if (!values || (written.is_secret() && values->find("{{") == std::string::npos)) return std::nullopt;
    target.key.values = *values;
  }
  // A function's locator may mean another element for each of its callers, and at each call.
  if (anchor.key.owner.starts_with("fn ")) target.key.caller = caller_;
  const Visits& visits = visits_[{&anchor, target.key.values}];
  target.key.visit = visits.count + 1;

  for (const LockKey& key : {target.key, target.key_for_any_values()}) {
    std::optional<Locked> found = target.known ? std::nullopt : lock.find_visit(key);
    if (found && (found->key.visit == key.visit || (found->entry.repeats && !visits.is_learning)))
      target.known = std::move(found);
  }
  // A recorded function means the same element for all of its callers.
  if (!target.known && !target.key.caller.empty()) {
    LockKey key = target.key_for_any_values();
    key.caller.clear();
    if (auto found = lock.find_visit(key); found && found->entry.is_recorded) target.known = std::move(found);
  }
  if (!host_.heals && !(target.known && target.known->entry.is_recorded)) return std::nullopt;
  return target;
}

// Where a model once chose another element, its locator comes first.
Outcome<void> Evaluator::aim(const Target& target, Step& step, browser::HealRequest& heal) {
  heal = {.variables = texts_that_vary(target.variables)};
  if (!target.known) return {};
  const LockEntry& entry = target.known->entry;
  Replay replay = new_replay(target.anchor.locator->span, target.variables);
  heal.fingerprint = fill_fingerprint(entry.fingerprint, replay.variables);
  const auto locator_in = [&](const std::string& source, std::string_view note) {
    return apart(replay, [&] {
      return with_code("return " + source, [&](const LockedCode& code) {
        return evaluate_as(code.expression(), note, {Value::Type::locator});
      });
    });
  };
  Value& operand = step.operands[target.operand];
  if (!entry.replacement.empty()) {
    operand = HAG_TRY(locator_in(entry.replacement, "`@now`"));
  } else if (entry.fingerprint.is_null()) {
    for (const std::string& source : entry.fallbacks) {
      const Value fallback = HAG_TRY(locator_in(source, "`@or`"));
      operand = operand.as_locator() | fallback.as_locator();
    }
  }
  return {};
}

// The model only points. The step itself stays as the script wrote it.
Result<browser::ElementDescriptor> Evaluator::ask_for_element(const Target& target, const Step& step,
                                                              const browser::HealRequest& heal) {
  const Secrets& secrets = host_.redactor.secrets();
  agent::Task task{
      .verb = agent::Task::Verb::extract, .type = Value::Object{{"type", "string"}}, .place = step.place};
  task.instruction = fmt::format(
      "The page has changed, and a script's `{}` step no longer finds {}.{} Answer with the ref of the "
      "element "
      "that is that same control now. A look-alike, another row's control or one that does something else "
      "is not the same: then it is not found.",
      step.verb, secrets.mask(to_string(target.written)),
      heal.fingerprint.is_null() ? "" : " That element was: " + codegen::lock_json(heal.fingerprint) + ".");
  if (const std::string& sentence = target.known->entry.sentence; !sentence.empty())
    task.instruction += " The step was recorded as: " + secrets.mask(quote(sentence));
  task.within = time_allowed(task.within).value_or(task.within);
  const agent::Outcome outcome = HAG_TRY(host_.agent.run(*page_, task));
  static const RE2 spelling(R"(\W*(?:ref\W*)?e?(\d+)\W*)");
  std::string number;
  if (!RE2::FullMatch(outcome.answer.text_or_empty(), spelling, &number)) return failure("it gave no ref");
  return browser::describe_element(*page_, referenced("e" + number), heal.variables,
                                   {host_.page_options.timeout, host_.page_options.cancellation});
}

Outcome<void> Evaluator::perform_healing(const grammar::StepStatement& statement, Step& step, Span blamed) {
  std::vector<Target> targets;
  browser::HealRequests heals;
  for (const size_t operand : locator_operands(step.verb)) {
    if (!statement.operands[operand]) continue;
    std::optional<Target> target =
        HAG_TRY(heal_target(*statement.operands[operand], operand, step.operands[operand]));
    if (!target) continue;
    HAG_TRY(aim(*target, step, heals[operand]));
    targets.push_back(std::move(*target));
  }
  // Without an entry there is no telling what the locator meant.
  const auto may_ask_about = [&](const Target& target) { return target.known && !target.is_chosen_by_model; };
  const bool may_ask = std::ranges::any_of(targets, may_ask_about) && can_ask_model();
  if (may_ask && step.options.within) *step.options.within /= 2;

  Result<void> done = browser::perform(*page_, step, heals);
  std::map<size_t, browser::ElementDescriptor> chosen;
  while (!done && may_ask && lacks_element(done.error())) {
    const auto lost = std::ranges::find_if(targets, [&](const Target& target) {
      const std::string subject =
          host_.redactor.secrets().mask(to_string(step.operands[target.operand].as_locator()));
      return may_ask_about(target) && done.error().message.find(subject) != std::string::npos;
    });
    if (lost == targets.end()) break;
    browser::HealRequest& heal = heals[lost->operand];
    const Result<browser::ElementDescriptor> found = ask_for_element(*lost, step, heal);
    if (!found && found.error().kind != ErrorKind::failure) return fault(blamed, found.error());
    if (!found) {
      done.error().hints.push_back("the model did not find it either: " + found.error().message);
      break;
    }
    lost->is_chosen_by_model = true;
    chosen.emplace(lost->operand, *found);
    step.operands[lost->operand] = found->locator;
    step.options.within = time_allowed(host_.page_options.timeout);
    heal = {found->fingerprint, heal.variables};
    done = perform_for_model(step, heals);
  }
  if (!done && lacks_element(done.error()) && host_.frozen && std::ranges::any_of(targets, may_ask_about))
    done.error().hints.emplace_back("a model might find it, and --frozen calls none; run with --update");
  HAG_TRY(at(blamed, std::move(done)));

  for (const Target& target : targets) {
    browser::HealRequest& heal = heals[target.operand];
    if (target.is_chosen_by_model) heal.descriptor = chosen.at(target.operand);
    conclude_healing(target, step, heal);
  }
  return chosen.empty() ? Outcome<void>() : save_locks();
}

// A model's choice of field does not get a secret that the model itself could not have typed there.
Result<void> Evaluator::perform_for_model(const Step& step, browser::HealRequests& heals) {
  Replay replay = new_replay({}, {});
  replay.aims_at_top = heals.begin()->second.fingerprint["framed"].is_null();
  HAG_TRY(guard_page(replay, true));
  Result<void> done = browser::perform(*page_, step, heals);
  if (replay.is_guarded) HAG_TRY(browser::set_guard(*page_, {}));
  return done;
}

void Evaluator::conclude_healing(const Target& target, const Step& step, const browser::HealRequest& heal) {
  Lock& lock = *frame_.module->lock;
  Visits& visits = visits_[{&target.anchor, target.key.values}];
  ++visits.count;
  visits.is_learning = visits.is_learning || !target.known;
  const bool is_by_model =
      target.is_chosen_by_model || (target.known && !target.known->entry.replacement.empty());
  const Locator& used =
      heal.descriptor ? heal.descriptor->locator : step.operands[target.operand].as_locator();
  const bool is_healed = heal.is_healed || is_by_model;
  std::optional<std::string> repair;
  if (is_healed) {
    report_heal(is_by_model ? Healed::By::model : Healed::By::fingerprint, target.written,
                target.known ? fill_fingerprint(target.known->entry.fingerprint, target.variables) : Value(),
                heal.descriptor.value_or(browser::ElementDescriptor{used}), step.place);
    Variables as_written = target.variables;
    std::vector<std::string> needed;
    for (size_t at = 0; at < as_written.size(); ++at) {
      as_written[at].first =
          grammar::on_one_line(frame_.module->script, *target.anchor.placeholders[at].expression);
      needed.push_back(as_written[at].first);
    }
    repair = target.anchor.is_plain
                 ? locator_source(used, as_written, needed, host_.redactor.secrets()).value_or("")
                 : "";
  }
  lock.judge(target.anchor, repair);

  // A heal by fingerprint leaves the lock alone, so that each run is held to the element that was first seen.
  if (host_.frozen || !heal.descriptor) return;
  if (!target.known || target.is_chosen_by_model ||
      (host_.heals && target.known->entry.fingerprint.is_null())) {
    learn(target, *heal.descriptor);
  } else {
    lock.note_new_look(target.known->key, look_of(target, *heal.descriptor));
  }
}

Value Evaluator::look_of(const Target& target, const browser::ElementDescriptor& seen) const {
  return ir::blank_fingerprint(seen.fingerprint, target.variables, host_.redactor.secrets());
}

void Evaluator::learn(const Target& target, const browser::ElementDescriptor& seen) {
  Lock& lock = *frame_.module->lock;
  const Secrets& secrets = host_.redactor.secrets();
  LockEntry entry = target.known ? target.known->entry : LockEntry();
  entry.fingerprint = look_of(target, seen);
  const std::string stored = codegen::lock_json(entry.fingerprint);
  // A text that was computed from a secret could not be put back.
  if (stored.find("***") != std::string::npos) return;
  bool suits_any_values =
      target.anchor.is_plain && std::ranges::all_of(target.names(), [&](const std::string& name) {
        return stored.find("${" + name + "}") != std::string::npos;
      });
  if (target.is_chosen_by_model) {
    const Variables variables = with_secrets(target.variables, secrets);
    const auto general = locator_source(seen.locator, variables, target.names(), secrets);
    suits_any_values = suits_any_values && general;
    entry.replacement = general.value_or(locator_source(seen.locator, variables, {}, secrets).value_or(""));
  }
  LockKey key = suits_any_values ? target.key_for_any_values() : target.key;
  if (target.known) {
    key.visit = target.known->key.visit;
    if (!target.known->key.values.empty()) key.values = target.known->key.values;
  } else if (auto earlier = lock.find_visit(key);
             earlier && is_same_control(earlier->entry.fingerprint, entry.fingerprint)) {
    earlier->entry.repeats = earlier->entry.repeats || earlier->key.visit < key.visit;
    lock.put(earlier->key, earlier->entry);
    return;
  }
  lock.put(key, std::move(entry));
}

Outcome<void> Evaluator::save_locks() {
  for (const auto& module : program_.modules) {
    const Result<void> saved = module->lock ? module->lock->save() : Result<void>();
    if (!saved) return tl::unexpected(Fault{saved.error(), module.get()});
  }
  return {};
}

}  // namespace hag::interpreter
