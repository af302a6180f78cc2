// The verbs that are one step each.
#include <fmt/format.h>

#include "cli/session/live_session.hpp"
#include "interpreter/check/names.hpp"
#include "interpreter/runner/inputs.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli::shell {
namespace {

using browser::Accepts;

std::optional<double> whole_number_in(const std::string& word) {
  return includes(word, Pattern{R"(^\d{1,9}$)"}) ? std::optional(std::stod(word)) : std::nullopt;
}

Result<Value> secret_named(const Invocation& call, const std::string& word) {
  const std::string name = interpreter::as_name(word);
  interpreter::Inputs inputs = HAG_TRY(call.session.settings_for(call.arguments)).run.inputs;
  inputs.inventory.try_emplace(name);
  const auto known = interpreter::inventory_of(inputs);
  // The word is not shown, in case it is the secret itself.
  if (!known.contains(name))
    return usage_error("no secret has that name", {"give it as HAG_SECRET_NAME, or in --secrets-file"});
  call.session.page().options().secrets.add(name, known.at(name));
  Value text = known.at(name);
  text.mark_secret();
  return text;
}

Result<Value> operand_from(const Invocation& call, const browser::Operand& operand,
                           std::span<const std::string> words) {
  const std::string& word = words.front();
  if (operand.accepts == Accepts::texts || operand.accepts == Accepts::choices)
    return words.size() == 1 ? Value(word) : Value::List(words.begin(), words.end());
  if (operand.accepts == Accepts::number || operand.accepts == Accepts::tab) {
    if (const auto number = whole_number_in(word)) return *number;
  }
  return call.arguments.has("--secret") ? secret_named(call, word) : word;
}

// Selectors come first at a shell, wherever a script writes them.
Result<Step> step_from(const Invocation& call, std::span<const std::string> words) {
  const std::vector<browser::Operand>& operands = browser::find_verb(call.verb.step)->operands;
  Step step{call.verb.step, Value::List(operands.size())};
  const bool has_all = words.size() >= operands.size();
  for (const bool wants_locator : {true, false}) {
    for (size_t at = 0; at < operands.size(); ++at) {
      const browser::Operand& operand = operands[at];
      if ((operand.accepts == Accepts::locator) != wants_locator || (operand.optional && !has_all)) continue;
      step.operands[at] = wants_locator ? Value(HAG_TRY(call.session.locate(words.front())))
                                        : HAG_TRY(operand_from(call, operand, words));
      words = words.subspan(1);
    }
  }
  return step;
}

Result<Answer> do_step(const Invocation& call) {
  HAG_TRY(call.session.perform(HAG_TRY(step_from(call, call.operands()))));
  return Answer();
}

Result<Answer> do_and_say_where(const Invocation& call) {
  HAG_TRY(do_step(call));
  Page& page = call.session.page();
  const std::string title = HAG_TRY(page.read({Query::Kind::title})).text_or_empty();
  const std::string url = HAG_TRY(page.url());
  return Answer{title + "\n" + url, {{"title", title}, {"url", url}}};
}

Result<Answer> do_and_name_file(const Invocation& call) {
  HAG_TRY(do_step(call));
  return Answer{.data = {{"path", call.operands().front()}}};
}

Result<Answer> scroll_by(const Invocation& call) {
  std::span<const std::string> words = call.operands();
  const std::optional<double> pixels = words.empty() ? std::nullopt : whole_number_in(words.front());
  if (pixels) words = words.subspan(1);
  if (words.size() > 1)
    return usage_error(fmt::format("PIXELS must be a whole number, not {}", quote(words.front())));
  Step step = HAG_TRY(step_from(call, words));
  if (pixels) step.options.with = {{"pixels", *pixels}};
  HAG_TRY(call.session.perform(std::move(step)));
  return Answer();
}

// `step` is the verb as a script spells it, if that differs.
Verb step_verb(const std::string& name, std::string operands, std::string summary,
               const std::string& step = {}, Result<Answer> (*run)(const Invocation&) = do_step,
               Needs needs = Needs::same_page) {
  Verb verb{name, std::move(operands), std::move(summary), run, needs, {}, step.empty() ? name : step};
  if (name == "fill" || name == "type")
    verb.flags = {{"--secret", "", "TEXT is the name of a secret, such as that of HAG_SECRET_NAME"}};
  return verb;
}

}  // namespace

std::vector<Verb> step_verbs() {
  // clang-format off
  return {
    step_verb("open", "URL", "Load a page", "", do_and_say_where, Needs::browser),
    step_verb("back", "", "Go back", "", do_and_say_where),
    step_verb("forward", "", "Go forward", "", do_and_say_where),
    step_verb("reload", "", "Load the page again", "", do_and_say_where, Needs::page),
    step_verb("click", "SELECTOR", "Click an element"),
    step_verb("doubleclick", "SELECTOR", "Click an element twice"),
    step_verb("rightclick", "SELECTOR", "Click with the right button"),
    step_verb("hover", "SELECTOR", "Move the pointer over an element"),
    step_verb("drag", "SELECTOR SELECTOR", "Drag one element onto another"),
    step_verb("fill", "SELECTOR TEXT", "Replace the value of a field"),
    step_verb("type", "[SELECTOR] TEXT", "Type key by key, by default into what has the focus"),
    step_verb("press", "[SELECTOR] KEY", "Press a key, such as Enter or Control+A"),
    step_verb("focus", "SELECTOR", "Give an element the focus"),
    step_verb("select", "SELECTOR CHOICE...", "Choose options, by label or value"),
    step_verb("tick", "SELECTOR", "Tick a box or a radio button", "check"),
    step_verb("untick", "SELECTOR", "Clear a box", "uncheck"),
    step_verb("upload", "SELECTOR FILE...", "Give files to an input"),
    step_verb("scroll down", "[PIXELS] [SELECTOR]", "Scroll the page or a panel, by default one screenful", "", scroll_by),
    step_verb("scroll up", "[PIXELS] [SELECTOR]", "The same, upwards", "", scroll_by),
    step_verb("scroll top", "[SELECTOR]", "Scroll the page or a panel to its top"),
    step_verb("scroll bottom", "[SELECTOR]", "Or to its bottom"),
    step_verb("scroll to", "SELECTOR", "Bring an element into view"),
    step_verb("viewport", "WIDTH HEIGHT", "Resize the page", "", do_step, Needs::any_page),
    step_verb("tab new", "[URL]", "Open a tab", "new tab", do_and_say_where, Needs::browser),
    step_verb("tab switch", "TAB", "Go to a tab, by its number or by text in its title or URL", "switch tab", do_and_say_where),
    step_verb("tab close", "", "Close the current tab", "close tab"),
    step_verb("dialog accept", "[TEXT]", "Accept the next dialog", "", do_step, Needs::any_page),
    step_verb("dialog dismiss", "", "Dismiss the next dialog", "", do_step, Needs::any_page),
    step_verb("pdf", "FILE", "Print the page", "", do_and_name_file, Needs::page),
    step_verb("save", "FILE", "Save cookies and local storage", "save session", do_and_name_file),
    step_verb("load", "FILE", "Load cookies and local storage", "load session", do_and_name_file, Needs::any_page),
  };
  // clang-format on
}

}  // namespace hag::cli::shell
