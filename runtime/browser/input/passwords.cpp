#include "runtime/browser/input/passwords.hpp"

#include "runtime/browser/context/step_observer.hpp"
#include "runtime/browser/input/keyboard.hpp"
#include "runtime/browser/locate/observers.hpp"
#include "runtime/browser/locate/search.hpp"
#include "runtime/core/verb_traits.hpp"
#include "runtime/secrets/lengths.hpp"
#include "runtime/secrets/secrets.hpp"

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

// Makes sure that the page has been asked about the field. False if it can no longer say.
bool learn_field(StepRun& run, const Result<void>& outcome) {
  if (run.field || outcome || outcome.error().kind == ErrorKind::usage) return true;
  if (outcome.error().kind == ErrorKind::unavailable || run.context.is_hung) return false;
  ask_about_field(run);
  return true;
}

PasswordWatcher::Aim aim_of_keys(const StepRun& run) {
  using enum PasswordWatcher::Aim;
  if (run.field == Field::same_password) return same_field;
  const Value* target = operand_of(run.step, OperandRole::target);
  return target == nullptr || target->is_null() ? moved_focus : other_field;
}

std::optional<PasswordEntry> entry_of_key(StepRun& run, const std::string& chord) {
  PasswordWatcher& watcher = run.context.passwords;
  const Result<std::vector<Key>> keys = chord_named(chord);
  if (!keys) return std::nullopt;
  if (keys->size() == 1 && keys->back().name == "Backspace") return watcher.erase_last(aim_of_keys(run));
  std::string text = text_of_chord(*keys, run.context.input.modifiers);
  if (!text.empty()) return watcher.append(std::move(text), aim_of_keys(run));
  watcher.finish();
  return std::nullopt;
}

std::optional<PasswordEntry> entry_of_text(StepRun& run, size_t operand) {
  PasswordWatcher& watcher = run.context.passwords;
  const bool replaces = !has_trait(run.step.verb, Trait::strikes_keys);
  PasswordEntry entry =
      replaces ? watcher.replace(run.text(operand)) : watcher.append(run.text(operand), aim_of_keys(run));
  // A declared secret is whole as it is, and keeps its own name in a recording.
  if (replaces && run.operand(operand).is_secret()) watcher.finish();
  return entry.piece.empty() ? std::nullopt : std::optional(std::move(entry));
}

// Empty if the page has gone, or the field was in a frame.
std::string page_before_password(Context& context) {
  return observe_top(context, "textBeforePassword", {}, Deadline(Duration(0), {}))
      .value_or(Value())
      .text_or_empty();
}

Step announce_password(StepRun& run, size_t operand, const PasswordEntry& entry) {
  const Secrets& secrets = run.context.options().secrets;
  hide_typed_password(secrets, entry.so_far,
                      is_ordinary_text(entry.so_far) ? page_before_password(run.context) : "");
  forget_typed_password(secrets, entry.before);
  Step shown = marked(run.step, operand);
  if (run.context.observer) run.context.observer->on_password(shown, entry);
  return shown;
}

}  // namespace

std::optional<Step> watch_for_password(StepRun& run, const Result<void>& outcome) {
  const std::optional<size_t> text = operand_index(run.step.verb, OperandRole::text);
  const std::optional<size_t> operand = text ? text : operand_index(run.step.verb, OperandRole::key);
  // Shift may go down and come up in the middle of a password.
  if (operand && !text && !has_trait(run.step.verb, Trait::strikes_keys)) return std::nullopt;
  // If nobody can say what the field is, the text is kept out of the step's line in any case.
  if (operand && !learn_field(run, outcome) && text) return marked(run.step, *text);

  if (!operand || run.field.value_or(Field::plain) == Field::plain) {
    run.context.passwords.finish();
    return std::nullopt;
  }
  const std::optional<PasswordEntry> entry =
      text ? entry_of_text(run, *operand) : entry_of_key(run, run.text(*operand));
  if (!outcome) run.context.passwords.finish();
  if (!entry) return std::nullopt;
  return announce_password(run, *operand, *entry);
}

}  // namespace hag::browser
