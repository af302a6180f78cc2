// Playwright's calls for steps.
#include <fmt/format.h>

#include "codegen/emit/playwright/printer.hpp"
#include "runtime/browser/input/keyboard.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"

namespace hag::codegen {
namespace {

using namespace ir;

const Term& operand_of(const Act& act, size_t at) {
  static const Term left_out;
  return at < act.operands.size() ? act.operands[at] : left_out;
}

// A `fill` of a select chooses an option.
bool may_choose(const Act& act) {
  const Value role = act.clues.empty() ? Value() : act.clues[0].fingerprint["role"];
  return act.may_select || role == "combobox" || role == "listbox";
}

std::string awaited_call(const std::string& function, std::vector<std::string> arguments) {
  std::erase(arguments, "");
  return fmt::format("await {}({});", function, listed({listed(arguments)}));
}

}  // namespace

std::string PlaywrightPrinter::step_target(const Act& act, size_t at) {
  const Value fingerprint = at < act.clues.size() ? act.clues[at].fingerprint : Value();
  if (!fingerprint.is_null()) is_framed_ = fingerprint["framed"].is_true();
  labels_a_select_ = act.verb == "select" || may_choose(act);
  std::string target = target_of(operand_of(act, at));
  is_framed_.reset();
  labels_a_select_ = false;
  return target;
}

// `options`, then those of the step under Playwright's names. Empty if there are none.
std::string PlaywrightPrinter::options_of(const Act& act, std::vector<std::string> options) {
  for (const auto& [name, value] : act.with.fields) {
    const auto* items = value.as<ListTerm>();
    if (name == "position" || name == "to_position") {
      const auto axis = [&, &whole = value](size_t at) {
        return items != nullptr && items->items.size() == 2
                   ? code_of(items->items[at]).text
                   : fmt::format("{}[{}]", code_of(whole).receiver(), at);
      };
      const char* key = act.verb != "drag"   ? "position"
                        : name == "position" ? "sourcePosition"
                                             : "targetPosition";
      options.push_back(fmt::format("{}: {{ x: {}, y: {} }}", key, axis(0), axis(1)));
    } else if (name == "modifiers" && act.verb != "click at") {
      std::vector<std::string> keys;
      for (const Term& key : items != nullptr ? items->items : std::vector{value})
        keys.push_back(keys_of(key));
      options.push_back("modifiers: [" + listed(keys) + "].flat()");
      if (constant_of(value)) options.back().resize(options.back().rfind('.'));
    } else if (name == "button" || name == "delay" || name == "landscape" || name == "full_page") {
      options.push_back((name == "full_page" ? "fullPage" : name) + ": " + code_of(value).text);
    } else {
      refuse(fmt::format("the option `{}` of `{}`", name, act.verb));
    }
  }
  if (act.within) options.push_back(fmt::format("timeout: {}", act.within->count()));
  return options.empty() ? "" : "{ " + listed(options) + " }";
}

// Playwright takes one spelling of each key.
std::string PlaywrightPrinter::keys_of(const Term& keys) {
  const auto* written = keys.as<Value>();
  const Result<std::vector<browser::Key>> chord =
      browser::chord_named(written != nullptr ? written->text_or_empty() : "");
  if (written == nullptr || !chord) return code_of(keys).text;
  std::vector<std::string> names;
  for (const browser::Key& key : *chord) {
    const bool is_shortcut = chord->size() > 1 && key.code.starts_with("Key");
    names.push_back(is_shortcut ? key.code : key.name == " " ? "Space" : key.name);
  }
  return typescript_literal(fmt::format("{}", fmt::join(names, "+")));
}

// Playwright takes neither a file's path nor a bare host.
std::string PlaywrightPrinter::address_of(const Term& address) {
  const std::string written = constant_of(address).value_or(Value()).text_or_empty();
  if (written.empty() || written.starts_with('/') || includes(written, Pattern{"^[a-z-]+:[^0-9]", "i"}))
    return code_of(address).text;
  const size_t suffix = std::min(written.find_first_of("?#"), written.size());
  if (!includes(written, Pattern{R"(^(\.*/)?[^.:]+\.(x?html?|svg)([?#]|$))", "i"})) {
    const std::optional<net::Url> url = net::parse_typed_url(written);
    const bool has_host = url && includes(written, Pattern{"^([^/]*[.:]|localhost)", ""});
    return typescript_literal(has_host ? url->text() : written);
  }
  return fmt::format("{}({}).href{}", helpers_.use("pathToFileURL"),
                     typescript_literal(written.substr(0, suffix)),
                     suffix == written.size() ? "" : " + " + typescript_literal(written.substr(suffix)));
}

bool PlaywrightPrinter::print_element_step(const Act& act) {
  static const std::map<std::string_view, std::string> methods = {
      {"click", "click"},     {"doubleclick", "dblclick"},
      {"hover", "hover"},     {"mouse move", "hover"},
      {"focus", "focus"},     {"check", "check"},
      {"uncheck", "uncheck"}, {"scroll to", "scrollIntoViewIfNeeded"}};
  const std::string& verb = act.verb;
  const Term& first = operand_of(act, 0);
  const Term& second = operand_of(act, 1);
  const auto on = [&](size_t at, const std::string& method, const std::string& argument = "") {
    out_.add(awaited_call(fmt::format("{}{}.{}", step_target(act, at), seam, method),
                          {argument, options_of(act)}));
  };
  if (methods.contains(verb)) {
    on(0, methods.at(verb));
  } else if (verb == "rightclick") {
    out_.add(awaited_call(step_target(act, 0) + ".click", {options_of(act, {"button: \"right\""})}));
  } else if (verb == "mouse down" || verb == "mouse up") {
    Act hover = act;
    std::erase_if(hover.with.fields, [](const Field& option) { return option.name == "button"; });
    out_.add(awaited_call(step_target(act, 0) + ".hover", {options_of(hover)}));
    const Term* button = option_of(act.with, "button");
    out_.add(awaited_call("page.mouse." + verb.substr(verb.find(' ') + 1),
                          {button != nullptr ? "{ button: " + code_of(*button).text + " }" : ""}));
  } else if (verb == "drag") {
    on(0, "dragTo", step_target(act, 1));
  } else if (verb == "fill" && may_choose(act)) {
    out_.add(
        awaited_call(helpers_.use("enter"), {step_target(act, 0), as_printed(second).text, options_of(act)}));
  } else if (verb == "fill") {
    on(0, "fill", as_printed(second).text);
  } else if (verb == "select" || verb == "upload") {
    const bool is_number = outline_.shape_of(first) == Shape::number;
    on(1, verb == "select" ? "selectOption" : "setInputFiles",
       (is_number ? as_printed(first) : code_of(first)).text);
  } else if (verb == "type" && !second.is_null()) {
    out_.add(awaited_call(helpers_.use("typeInto"),
                          {step_target(act, 1), as_printed(first).text, options_of(act)}));
  } else if (verb == "press" && !second.is_null()) {
    on(1, "press", keys_of(first));
  } else if (verb == "screenshot") {
    out_.add(awaited_call((second.is_null() ? "page" : step_target(act, 1)) + ".screenshot",
                          {options_of(act, {"path: " + code_of(first).text})}));
  } else {
    return false;
  }
  return true;
}

void PlaywrightPrinter::print_scroll(const Act& act) {
  const Term* percent = option_of(act.with, "percent");
  const std::string way = percent != nullptr            ? "percent: " + code_of(*percent).text
                          : act.verb == "scroll top"    ? "percent: 0"
                          : act.verb == "scroll bottom" ? "percent: 100"
                          : act.verb == "scroll up"     ? "screens: -1"
                                                        : "screens: 1";
  const std::string panel = operand_of(act, 0).is_null() ? "page.locator(\":root\")" : step_target(act, 0);
  out_.add(awaited_call(helpers_.use("scroll"), {panel, "{ " + way + " }"}));
}

bool PlaywrightPrinter::print_page_step(const Act& act) {
  static const std::map<std::string_view, std::string> moves = {
      {"back", "goBack"}, {"forward", "goForward"}, {"reload", "reload"}};
  const std::string& verb = act.verb;
  const Term& first = operand_of(act, 0);
  const auto given = [&](size_t at) { return code_of(operand_of(act, at)).text; };
  const auto call = [&](const std::string& method, std::vector<std::string> arguments) {
    out_.add(awaited_call("page." + method, std::move(arguments)));
  };
  // Playwright's keyboard, mouse and PDF have no time limit.
  const auto without_limit = [&](std::vector<std::string> more) {
    return options_of({.verb = verb, .with = act.with}, std::move(more));
  };
  if (verb == "open" || verb == "new tab") {
    if (verb == "new tab") out_.add(fmt::format("page = await {}(page);", helpers_.use("newTab")));
    if (!first.is_null()) call("goto", {address_of(first), options_of(act)});
  } else if (moves.contains(verb)) {
    call(moves.at(verb), {options_of(act)});
  } else if (verb == "viewport") {
    call("setViewportSize", {fmt::format("{{ width: {}, height: {} }}", given(0), given(1))});
  } else if (verb == "click at") {
    call("mouse.click", {given(0), given(1), without_limit({})});
  } else if (verb == "type") {
    call("keyboard.type", {as_printed(first).text, without_limit({})});
  } else if (verb == "press" || verb == "key down" || verb == "key up") {
    call("keyboard." + verb.substr(verb.find(' ') + 1), {keys_of(first)});
  } else if (verb == "wait") {
    call("waitForTimeout", {given(0)});
  } else if (verb == "switch tab") {
    out_.add("page = " +
             awaited_call(helpers_.use("switchTab"),
                          {"page", given(0), act.within ? std::to_string(act.within->count()) : ""}));
  } else if (verb == "close tab") {
    out_.add("page = " + awaited_call(helpers_.use("closeTab"), {"page"}));
  } else if (verb == "dialog accept" || verb == "dialog dismiss") {
    out_.add(fmt::format("{}.next = {{ accept: {}{} }};", helpers_.use("dialogs"), verb == "dialog accept",
                         first.is_null() ? "" : ", text: " + as_printed(first).text));
  } else if (verb == "pdf") {
    call("pdf", {without_limit({"path: " + given(0)})});
  } else if (verb == "save session") {
    call("context().storageState", {"{ path: " + given(0) + " }"});
  } else if (verb == "load session") {
    call("context().setStorageState", {given(0)});
  } else {
    return false;
  }
  return true;
}

void PlaywrightPrinter::print(const Act& act) {
  const Term& first = operand_of(act, 0);
  if (act.verb == "expect" || act.verb == "wait until") return print_check(act, first);
  if (act.verb == "print") return out_.add("console.log(" + as_printed(first).text + ");");
  if (act.verb == "output") return out_.add("console.log(JSON.stringify(" + code_of(first).text + "));");
  if (act.verb == "fail") return out_.add("throw new Error(" + as_printed(first).text + ");");
  if (print_element_step(act) || print_page_step(act)) return;
  if (act.verb.starts_with("scroll ") && browser::find_verb(act.verb) != nullptr) return print_scroll(act);
  refuse("`" + act.verb + "`");
}

}  // namespace hag::codegen
