// Steps that fill, type and press.

#include "runtime/browser/input/field.hpp"
#include "runtime/browser/input/keyboard.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/text.hpp"

namespace hag::browser {
namespace {

Calls send_chord(Context& context, const protocol::Tab& tab, const std::vector<Key>& keys) {
  Calls calls;
  for (const Key& key : keys) send_key_down(context, tab, key, calls);
  for (auto key = keys.rbegin(); key != keys.rend(); ++key) send_key_up(context, tab, *key, calls);
  return calls;
}

Calls send_text(Context& context, const protocol::Tab& tab, std::string_view text) {
  return {context.driver().send_input(tab, protocol::TextEvent{std::string(text)})};
}

Result<void> fill(StepRun& run) {
  const std::string text = run.text(1);
  const Key erase = HAG_TRY(key_named("Delete"));
  Search search(run, 0);
  return enter_into(
      run, search,
      {"prepareKeys", {{"purpose", "fill"}, {"text", text}}, {text}, [&](const protocol::Tab& tab) {
         return text.empty() ? send_chord(run.context, tab, {erase}) : send_text(run.context, tab, text);
       }});
}

// With no target there is no telling which document has the focus, so every one must be allowed the text.
Result<void> check_unaimed_entry(StepRun& run, const std::string& text) {
  if (!run.context.guard.may_enter) return {};
  const TabPtr tab = HAG_TRY(run.context.tab());
  std::vector<std::string> origins;
  run.context.driver().locked([&] {
    for (const auto& [id, frame] : tab->frames) origins.push_back(frame.origin);
  });
  for (const std::string& origin : origins) {
    if (!origin.empty()) HAG_TRY(run.context.guard.may_enter(origin, text));
  }
  return {};
}

// Each key waits for the one before, so that the page's own timers get their turn in between.
Result<void> type(StepRun& run) {
  const std::string text = run.text(0);
  const Value& delay = run.option("delay");
  const std::vector<std::string_view> characters = code_points(text);
  const TabPtr first_tab = HAG_TRY(run.context.tab());
  for (size_t index = 0; index < characters.size(); ++index) {
    const std::string_view character = characters[index];
    if (character == "\n" && index > 0 && characters[index - 1] == "\r") continue;
    if (index > 0 && !delay.is_null())
      HAG_TRY(Deadline(delay.as_duration(), run.deadline.cancellation()).sleep());
    if (run.step.options.within && index > 0 && run.deadline.is_over()) {
      return failure("the text was not all typed within " + to_string(Value(run.deadline.limit())));
    }
    if (index > 0 && HAG_TRY(run.context.tab()) != first_tab)
      return failure("the tab closed before the text was all typed");
    // A long text may take longer than the default limit, which then holds for each key.
    StepRun fresh(run.context, run.step, run.heals, false);
    StepRun& stroke = run.step.options.within ? run : fresh;
    fresh.field = run.field;

    const Key key = HAG_TRY(key_named(character));
    const auto insert = [&](const protocol::Tab& tab) { return send_text(run.context, tab, character); };
    const auto send = [&](const protocol::Tab& tab) {
      // A tab would move the focus, and a key event cannot carry a surrogate pair.
      const bool has_key = character != "\t" && character.size() < 4;
      return has_key ? send_chord(run.context, tab, {key}) : insert(tab);
    };
    Result<void> done;
    if (run.operand(1).is_null()) {
      HAG_TRY(check_unaimed_entry(stroke, text));
      done = deliver_unaimed(stroke, send);
    } else {
      Search search(stroke, 1);
      const Params details = {
          {"purpose", "type"}, {"isUnderWay", index > 0}, {"isEnter", key.name == "Enter"}};
      done = enter_into(stroke, search, {"prepareKeys", details, {text}, send, insert});
    }
    run.field = stroke.field;
    HAG_TRY(done);
  }
  return {};
}

Result<void> press(StepRun& run) {
  const std::vector<Key> keys = HAG_TRY(chord_named(run.text(0)));
  const auto send = [&](const protocol::Tab& tab) { return send_chord(run.context, tab, keys); };
  if (run.operand(1).is_null()) return deliver_unaimed(run, send);
  Search search(run, 1);
  return enter_into(run, search, {"prepareKeys", {{"purpose", "press"}}, {}, send});
}

template <auto SendKey>
Result<void> move_key(StepRun& run) {
  const Key key = HAG_TRY(key_named(run.text(0)));
  return deliver_unaimed(run, [&](const protocol::Tab& tab) {
    Calls calls;
    SendKey(run.context, tab, key, calls);
    return calls;
  });
}

Result<void> focus(StepRun& run) {
  Search search(run, 0);
  return enter_into(run, search, {"prepareKeys", {{"purpose", "focus"}}});
}

}  // namespace

std::vector<Verb> keyboard_verbs() {
  using enum Trait;
  const Operand key{"key", Accepts::text, OperandRole::key};
  return {
      {"fill",
       {target_operand, {"text", Accepts::typed_text, OperandRole::text, "with"}},
       {},
       fill,
       replaces | takes_focus | lockable},
      {"type",
       {{"text", Accepts::typed_text, OperandRole::text},
        {"target", Accepts::locator, OperandRole::target, "into", true}},
       {{"delay", Accepts::duration}},
       type,
       strikes_keys | takes_focus | lockable},
      {"press",
       {key, {"target", Accepts::locator, OperandRole::target, "on", true}},
       {},
       press,
       strikes_keys | takes_focus | lockable},
      {"key down", {key}, {}, move_key<send_key_down>, holds},
      {"key up", {key}, {}, move_key<send_key_up>},
      {"focus", {target_operand}, {}, focus, takes_focus},
  };
}

}  // namespace hag::browser
