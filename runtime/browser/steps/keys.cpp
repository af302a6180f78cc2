// Steps that fill, type and press.
#include <fmt/format.h>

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

// A tab would move the focus, and a key event cannot carry a surrogate pair.
Result<std::function<Calls(const protocol::Tab&)>> stroke_of(Context& context, std::string_view character) {
  const Key key = HAG_TRY(key_named(character));
  return [&context, key, character](const protocol::Tab& tab) {
    const bool has_key = character != "\t" && character.size() < 4;
    return has_key ? send_chord(context, tab, {key}) : send_text(context, tab, character);
  };
}

// The moves of `fill`, of which most fields need only the first.
class Filling {
 public:
  explicit Filling(StepRun& run) : run_(run), search_(run, 0), text_(run.text(1)) {}

  Result<void> perform() {
    if (run_.option("keys").is_true() && !text_.empty() && is_typable()) return replace_by_keys();
    const Entered entered = HAG_TRY(replace_with(text_));
    if (entered == Entered::editor) return fill_editor();
    if (entered != Entered::untaken) return {};
    Value found = HAG_TRY(await_taken());
    // A mask may build its value from keys.
    if (!found["isTaken"].is_true() && found["maxLength"].is_null() && is_typable()) {
      HAG_TRY(retype());
      found = HAG_TRY(await_taken());
    }
    if (found["isTaken"].is_true()) return {};
    if (found["maxLength"].is_null()) return untaken();
    return failure(fmt::format("{} cut the text short: it takes at most {} characters", search_.subject(),
                               to_string(found["maxLength"])));
  }

 private:
  // A line break as a key would submit the form.
  bool is_typable() const {
    constexpr size_t longest = 200;
    return text_.size() <= longest && text_.find_first_of("\r\n") == std::string::npos;
  }

  Params details_for(const std::string& text) const {
    return {{"purpose", "fill"}, {"text", text}, {"by", run_.option("by")}, {"keys", run_.option("keys")}};
  }

  // The first key replaces what the field has. As for `type`, what the page makes of the keys is its affair.
  Result<void> replace_by_keys() {
    const std::vector<std::string_view> characters = code_points(text_);
    const auto first = HAG_TRY(stroke_of(run_.context, characters[0]));
    bool takes_keys = false;  // A select, a date and the like are set directly.
    const auto send = [&](const protocol::Tab& tab) {
      takes_keys = true;
      return first(tab);
    };
    const Entry entry{"prepareKeys", details_for(text_), {text_}, send};
    if (HAG_TRY(enter_into(run_, search_, entry)) == Entered::editor) return fill_editor();
    for (size_t at = 1; takes_keys && at < characters.size(); ++at)
      HAG_TRY(go_on("type", HAG_TRY(stroke_of(run_.context, characters[at]))));
    return {};
  }

  tl::unexpected<Error> untaken() const {
    return failure(search_.subject() + " did not take the text",
                   {"the page dropped or changed it; `type` sends keys with no such check"});
  }

  Result<Calls> send_replacement(const protocol::Tab& tab, const std::string& text) {
    if (!text.empty()) return send_text(run_.context, tab, text);
    return send_chord(run_.context, tab, {HAG_TRY(key_named("Delete"))});
  }

  Result<Entered> replace_with(const std::string& text) {
    const auto send = [&](const protocol::Tab& tab) { return send_replacement(tab, text).value_or(Calls()); };
    return enter_into(run_, search_, {"prepareKeys", details_for(text), {text}, send});
  }

  // To the field that is ready already.
  Result<void> go_on(std::string_view purpose, const std::function<Calls(const protocol::Tab&)>& send) {
    HAG_TRY(enter_into(run_, search_,
                       {"prepareKeys", {{"purpose", purpose}, {"isUnderWay", true}}, {text_}, send}));
    return {};
  }

  Result<void> press(std::string_view chord) {
    const std::vector<Key> keys = HAG_TRY(chord_named(chord));
    return go_on("press", [&](const protocol::Tab& tab) { return send_chord(run_.context, tab, keys); });
  }

  Result<Value> ask(std::string_view operation, Duration patience = {}) {
    return call_script(run_.context, search_.last_frame(), operation, {{"text", text_}, {"ms", patience}},
                       run_.deadline);
  }

  Result<Value> await_taken() {
    return ask("awaitTaken", std::min(Duration(300), run_.deadline.remaining()));
  }

  Result<void> retype() {
    HAG_TRY(press("Control+A"));
    HAG_TRY(press("Backspace"));
    for (const std::string_view character : code_points(text_))
      HAG_TRY(go_on("type", HAG_TRY(stroke_of(run_.context, character))));
    return {};
  }

  Result<void> fill_editor() {
    HAG_TRY(press("Control+A"));
    if (!HAG_TRY(ask("pasteIntoEditor")).is_true())
      HAG_TRY(go_on(
          "press", [&](const protocol::Tab& tab) { return send_replacement(tab, text_).value_or(Calls()); }));
    HAG_TRY(await_effects(run_.context, {.purpose = Purpose::look}, run_.deadline));
    HAG_TRY(press("Control+A"));
    const bool holds = HAG_TRY(ask("editorHolds")).is_true();
    HAG_TRY(press("ArrowRight"));
    return holds ? Result<void>() : untaken();
  }

  StepRun& run_;
  Search search_;
  std::string text_;
};

Result<void> fill(StepRun& run) {
  return Filling(run).perform();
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
    fresh.has_acted = index > 0;

    const auto insert = [&](const protocol::Tab& tab) { return send_text(run.context, tab, character); };
    const auto send = HAG_TRY(stroke_of(run.context, character));
    Result<void> done;
    if (run.operand(1).is_null()) {
      HAG_TRY(check_unaimed_entry(stroke, text));
      done = deliver_unaimed(stroke, send);
    } else {
      Search search(stroke, 1);
      const Params details = {{"purpose", "type"},
                              {"isUnderWay", index > 0},
                              {"isEnter", character == "\n" || character == "\r"}};
      done = enter_into(stroke, search, {"prepareKeys", details, {text}, send, insert}).map([](Entered) {});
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
  HAG_TRY(enter_into(run, search, {"prepareKeys", {{"purpose", "press"}}, {}, send}));
  return {};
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
  HAG_TRY(enter_into(run, search, {"prepareKeys", {{"purpose", "focus"}}}));
  return {};
}

}  // namespace

std::vector<Verb> keyboard_verbs() {
  using enum Trait;
  const Operand key{"key", Accepts::text, OperandRole::key};
  return {
      {"fill",
       {target_operand, {"text", Accepts::typed_text, OperandRole::text, "with"}},
       {{"keys", Accepts::boolean}, {"by", Accepts::text}},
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
