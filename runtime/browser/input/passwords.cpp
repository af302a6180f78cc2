#include "runtime/browser/input/passwords.hpp"

#include "runtime/browser/context/step_observer.hpp"
#include "runtime/browser/input/keyboard.hpp"
#include "runtime/browser/locate/search.hpp"
#include "runtime/core/verb_traits.hpp"

namespace hag::browser {
namespace {

using Field = StepRun::Field;

// For a step that failed before the page said: its text is about to be shown in the error.
void ask_about_field(StepRun& run) {
  const Deadline now(Duration(0), run.deadline.cancellation());
  const Value* target = operand_of(run.step, OperandRole::target);
  if (target == nullptr || target->is_null()) return;
  if (const Result<Found> found =
          Search(run.context, target->as_locator(), run.step.verb, now).run("targetField"))
    run.note_field(found->value);
}

std::optional<PasswordEntry> entry_of_key(StepRun& run, const std::string& chord, bool is_same_field) {
  PasswordWatcher& watcher = run.context.passwords;
  const Result<std::vector<Key>> keys = chord_named(chord);
  if (!keys) return std::nullopt;
  if (keys->size() == 1 && keys->back().name == "Backspace") return watcher.erase_last(is_same_field);
  std::string text = text_of_chord(*keys, run.context.input.modifiers);
  if (!text.empty()) return watcher.append(std::move(text), is_same_field);
  watcher.finish();
  return std::nullopt;
}

}  // namespace

std::optional<Step> watch_for_password(StepRun& run, const Result<void>& outcome) {
  const std::optional<size_t> text = operand_index(run.step.verb, OperandRole::text);
  const std::optional<size_t> key = operand_index(run.step.verb, OperandRole::key);
  const bool strikes_keys = has_trait(run.step.verb, Trait::strikes_keys);
  // Shift may go down and come up in the middle of a password.
  if (key && !strikes_keys) return std::nullopt;

  const bool may_answer = !outcome && outcome.error().kind == ErrorKind::failure && !run.context.is_hung;
  if ((text || key) && !run.field && may_answer) ask_about_field(run);
  PasswordWatcher& watcher = run.context.passwords;
  if ((!text && !key) || run.field.value_or(Field::plain) == Field::plain) {
    watcher.finish();
    return std::nullopt;
  }

  const size_t operand = text ? *text : *key;
  const bool is_same_field = run.field == Field::same_password;
  const std::optional<PasswordEntry> entry = key ? entry_of_key(run, run.text(operand), is_same_field)
                                             : strikes_keys ? watcher.append(run.text(operand), is_same_field)
                                                            : watcher.replace(run.text(operand));
  if (!outcome) watcher.finish();
  if (!entry || (entry->whole.empty() && !entry->goes_on)) return std::nullopt;
  Step marked = run.step;
  marked.operands[operand].mark_secret();
  if (run.context.observer) run.context.observer->on_password(marked, *entry);
  return marked;
}

}  // namespace hag::browser
