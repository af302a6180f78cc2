#include "interpreter/lock/written_locators.hpp"

#include <algorithm>
#include <array>

#include "grammar/format.hpp"
#include "interpreter/check/names.hpp"
#include "interpreter/lock/proposals.hpp"
#include "interpreter/lock/sandbox.hpp"
#include "runtime/core/fingerprints.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/ir/fingerprints.hpp"

namespace hag::interpreter {
namespace {

// An item of `all` or `for` is one element of this very page.
bool can_heal(const Locator& locator) {
  return !has_part(locator, Locator::Kind::element) && !picks_by_rule(locator);
}

bool is_same_control(const Value& one, const Value& other) {
  return std::ranges::all_of(
      std::array{"role", "names", "pressed", "glyph", "marks", "row", "section", "rank", "framed"},
      [&](const char* field) { return one[field] == other[field]; });
}

// A recording's fingerprint may name a param that its locator does not, as in a heading of "Hello, ${who}".
void add_named_variables(Variables& variables, const Value& fingerprint, Evaluator& evaluator) {
  for (const std::string& name : names_in_fingerprint(fingerprint)) {
    const Value* value = evaluator.variable(as_name(name));
    if (value != nullptr && !value->is_secret() &&
        std::ranges::count(variables, name, &Variables::value_type::first) == 0)
      variables.emplace_back(name, *value);
  }
}

}  // namespace

// One locator of a step that is about to be done.
struct WrittenLocators::Visit {
  const LocatorAnchor* anchor;
  LockKey key;  // For exactly this occasion.
  Variables variables;
  std::optional<Locked> known;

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

Result<std::vector<HealTarget>> WrittenLocators::targets_of(const StepRequest& request) {
  std::vector<HealTarget> targets;
  // For an optional step, a missing element is no sign that the page has changed.
  if (request.statement.is_optional) return targets;
  const Lock* own = evaluator_.module().lock.get();
  if (own == nullptr || !(evaluator_.host().locks.heals || own->has_recorded_locators())) return targets;
  for (const size_t operand : locator_operands(request.step.verb)) {
    if (!request.statement.operands[operand]) continue;
    const Value written = request.step.operands[operand];
    std::optional<Visit> visit = HAG_TRY(visit_to(*request.statement.operands[operand], written));
    if (!visit) continue;
    request.step.operands[operand] = HAG_TRY(locator_to_try(*visit, written));
    targets.push_back(target_for(std::move(*visit), operand, written));
  }
  return targets;
}

// Nothing for a locator that cannot heal.
Result<std::optional<WrittenLocators::Visit>> WrittenLocators::visit_to(const grammar::Expression& locator,
                                                                        const Value& written) {
  const LocatorAnchor& anchor = lock().anchors().of(locator);
  if (!can_heal(written.as_locator())) return std::nullopt;
  Visit visit{&anchor, anchor.key};
  for (const Placeholder& placeholder : anchor.placeholders)
    visit.variables.emplace_back(placeholder.name, HAG_TRY(evaluator_.evaluate(*placeholder.expression)));
  if (!anchor.is_plain || !anchor.placeholders.empty()) {
    const auto values = values_key({{"locator", to_string(written.as_locator())}}, secrets());
    if (!values || (written.is_secret() && values->find("{{") == std::string::npos)) return std::nullopt;
    visit.key.values = *values;
  }
  // A function's locator may mean another element for each of its callers, and at each call.
  if (anchor.key.owner.starts_with("fn ")) visit.key.caller = caller_;
  const Visits& visits = visits_[{&anchor, visit.key.values}];
  visit.key.visit = visits.count + 1;
  visit.known = entry_for(visit, visits.is_learning);
  if (!evaluator_.host().locks.heals && !(visit.known && visit.known->entry.is_recorded)) return std::nullopt;
  return visit;
}

std::optional<Locked> WrittenLocators::entry_for(const Visit& visit, bool is_learning) const {
  LockKey general = visit.key_for_any_values();
  for (const LockKey& key : {visit.key, general}) {
    std::optional<Locked> found = lock().find_visit(key);
    if (found && (found->key.visit == key.visit || (found->entry.repeats && !is_learning))) return found;
  }
  if (general.caller.empty()) return std::nullopt;
  // A recorded function means the same element for all of its callers.
  general.caller.clear();
  std::optional<Locked> found = lock().find_visit(general);
  return found && found->entry.is_recorded ? found : std::nullopt;
}

// Where a model once chose another element, its locator comes first.
Result<Value> WrittenLocators::locator_to_try(const Visit& visit, Value written) {
  if (!visit.known) return written;
  const auto locator_in = [&](const std::string& source, std::string_view note) {
    LockSandbox sandbox(evaluator_, visit.anchor->locator->span, {visit.variables});
    return sandbox.enter([&] {
      return sandbox.with_code("return " + source, [&](const LockedCode& code) {
        return evaluator_.evaluate_as(code.expression(), note, {Value::Type::locator});
      });
    });
  };
  const LockEntry& entry = visit.known->entry;
  if (!entry.replacement.empty()) return locator_in(entry.replacement, "`@now`");
  if (!entry.fingerprint.is_null()) return written;
  for (const std::string& source : entry.fallbacks) {
    const Value fallback = HAG_TRY(locator_in(source, "`@or`"));
    written = written.as_locator() | fallback.as_locator();
  }
  return written;
}

HealTarget WrittenLocators::target_for(Visit visit, size_t operand, const Value& written) {
  HealTarget target{.operand = operand, .written = written};
  Variables variables = visit.variables;
  // Without an entry there is no telling what the locator meant.
  if (visit.known) {
    const LockEntry& entry = visit.known->entry;
    // A lock's file is not trusted with the script's other variables.
    if (lock().path().empty()) add_named_variables(variables, entry.fingerprint, evaluator_);
    target.request.fingerprint = fill_fingerprint(entry.fingerprint, with_secrets(variables, secrets()));
    target.old_element = fill_fingerprint(entry.fingerprint, variables);
    target.may_ask_model = true;
    target.is_replaced_by_model = !entry.replacement.empty();
    target.request.sentence = entry.sentence;
    target.request.has_fallbacks = !entry.fallbacks.empty() && entry.replacement.empty();
    target.lock = &lock();
    target.stored = stored_form(visit.known->key, entry);
    target.variables = visit.variables;
  }
  target.request.variables = texts_that_vary(variables);
  target.remember = [this, kept = std::move(visit)](const Sighting& sighting) {
    return remember(kept, sighting);
  };
  return target;
}

Result<void> WrittenLocators::remember(const Visit& visit, const Sighting& sighting) {
  const LockSettings& settings = evaluator_.host().locks;
  Visits& visits = visits_[{visit.anchor, visit.key.values}];
  ++visits.count;
  visits.is_learning = visits.is_learning || !visit.known;
  lock().judge(*visit.anchor,
               sighting.is_healed ? std::optional(repair_for(visit, sighting.locator)) : std::nullopt);

  // A heal by fingerprint leaves the lock alone, so that each run is held to the element that was first seen.
  if (settings.frozen || !sighting.element) return {};
  if (!visit.known || sighting.is_chosen_by_model ||
      (settings.heals && visit.known->entry.fingerprint.is_null())) {
    learn(visit, sighting);
  } else {
    lock().note_new_look(visit.known->key,
                         ir::blank_fingerprint(sighting.element->fingerprint, visit.variables, secrets()));
  }
  // What has been paid for must outlast a run that is killed.
  return sighting.is_chosen_by_model ? evaluator_.at({}, lock().save()) : Result<void>();
}

// The source that could stand in the locator's place in the script, or "".
std::string WrittenLocators::repair_for(const Visit& visit, const Locator& found) const {
  if (!visit.anchor->is_plain) return "";
  Variables as_written = visit.variables;
  std::vector<std::string> needed;
  for (size_t at = 0; at < as_written.size(); ++at) {
    as_written[at].first =
        grammar::on_one_line(evaluator_.module().script, *visit.anchor->placeholders[at].expression);
    needed.push_back(as_written[at].first);
  }
  return locator_source(found, as_written, needed, secrets()).value_or("");
}

void WrittenLocators::learn(const Visit& visit, const Sighting& sighting) {
  LockEntry entry = visit.known ? visit.known->entry : LockEntry();
  entry.fingerprint = ir::blank_fingerprint(sighting.element->fingerprint, visit.variables, secrets());
  const std::string stored = codegen::lock_json(entry.fingerprint);
  // A text that was computed from a secret could not be put back.
  if (stored.find("***") != std::string::npos) return;
  bool suits_any_values =
      visit.anchor->is_plain && std::ranges::all_of(visit.names(), [&](const std::string& name) {
        return stored.find("${" + name + "}") != std::string::npos;
      });
  if (sighting.is_chosen_by_model) {
    const Variables variables = with_secrets(visit.variables, secrets());
    const auto general = locator_source(sighting.locator, variables, visit.names(), secrets());
    suits_any_values = suits_any_values && general;
    entry.replacement =
        general.value_or(locator_source(sighting.locator, variables, {}, secrets()).value_or(""));
  }
  LockKey key = suits_any_values ? visit.key_for_any_values() : visit.key;
  if (visit.known) {
    key.visit = visit.known->key.visit;
    if (!visit.known->key.values.empty()) key.values = visit.known->key.values;
  } else if (auto earlier = lock().find_visit(key);
             earlier && is_same_control(earlier->entry.fingerprint, entry.fingerprint)) {
    earlier->entry.repeats = earlier->entry.repeats || earlier->key.visit < key.visit;
    lock().put(earlier->key, earlier->entry);
    return;
  }
  lock().put(key, std::move(entry));
}

}  // namespace hag::interpreter
