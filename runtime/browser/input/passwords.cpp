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
  const Value* target = operand_of(run.step, OperandRole::target);
  if (target == nullptr || target->is_null()) return;
  // The step may have been interrupted, so this look has no cancellation.
  Search search(run.context, target->as_locator(), run.step.verb, Deadline(Duration(0), {}));
  if (const Result<Found> found = search.run("targetField")) run.note_field(found->value);
}

Step marked(Step step, size_t operand) {
  step.operands[operand].mark_secret();
  return step;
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

  if ((text || key) && !run.field && !outcome && outcome.error().kind != ErrorKind::usage) {
    const bool can_answer = outcome.error().kind != ErrorKind::unavailable && !run.context.is_hung;
    // Nobody can say what the field is, so the text is kept out of the step's line in any case.
    if (!can_answer && text) return marked(run.step, *text);
    if (can_answer) ask_about_field(run);
  }
  PasswordWatcher& watcher = run.context.passwords;
  if ((!text && !key) || run.field.value_or(Field::plain) == Field::plain) {
    watcher.finish();
    return std::nullopt;
  }

  const size_t operand = text ? *text : *key;
  // Keys with no target may be moved on by the page, as from one box of a PIN to the next.
  const Value* target = operand_of(run.step, OperandRole::target);
  const bool is_same_field = run.field == Field::same_password || target == nullptr || target->is_null();
  const std::optional<PasswordEntry> entry = key ? entry_of_key(run, run.text(operand), is_same_field)
                                             : strikes_keys ? watcher.append(run.text(operand), is_same_field)
                                                            : watcher.replace(run.text(operand));
  if (!outcome) watcher.finish();
  if (!entry || (text && entry->piece.empty())) return std::nullopt;
  Step shown = marked(run.step, operand);
  if (run.context.observer) run.context.observer->on_password(shown, *entry);
  return shown;
}

}  // namespace hag::browser
