// The converter's commands for the mouse, for entering values, for variables and for the page.
#include <fmt/format.h>
#include <re2/re2.h>

#include <cmath>

#include "codegen/import/fields.hpp"
#include "codegen/import/selenium/converter.hpp"
#include "codegen/import/selenium/keys.hpp"
#include "codegen/import/uploads.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/net/url.hpp"

namespace hag::codegen::selenium {

using namespace ir;

namespace {

void add_position(Act& act, const std::string& written) {
  static const RE2 point(R"(\s*(\d{1,6})(?:\.\d*)?\s*,\s*(\d{1,6})(?:\.\d*)?\s*)");
  int x = 0;
  int y = 0;
  if (RE2::FullMatch(written, point, &x, &y))
    act.with.fields.push_back({"position", term_of(Value::List{x, y})});
}

// As WebDriver reads it: some names give the element's present state.
Term live_attribute(Term name, Term element) {
  static const RE2 flags("checked|selected|disabled|readonly|required|multiple|hidden|open|autofocus");
  static const RE2 properties(
      "(inner|outer)(Text|HTML)|textContent|className|tagName|selectedIndex|validationMessage");
  const std::string written = text_in(name);
  std::string code;
  if (written == "value") return read_of(Query::Kind::value, std::move(element));
  if (written == "href" || written == "src") {
    code = "element.getAttribute('{0}') && (element.{0} ?? element.getAttribute('{0}'))";
  } else if (written == "checked" || written == "selected") {
    code = "element.checked || element.selected ? 'true' : null";
  } else if (RE2::FullMatch(written, flags)) {
    code = "element.hasAttribute('{0}') ? 'true' : null";
  } else if (RE2::FullMatch(written, properties)) {
    code = "element.{0}?.toString()";
  }
  if (code.empty()) return attribute_of(std::move(name), std::move(element));
  return javascript(fmt::format(fmt::runtime(code), written), {{"element", std::move(element)}});
}

bool moves_mouse(const std::string& name) {
  return name.starts_with("click") || name.starts_with("doubleclick") || name == "mouseover" ||
         name.starts_with("mousedown");
}

}  // namespace

Result<bool> Converter::convert_mouse() {
  static const std::map<std::string, std::string> verbs = {
      {"mouseover", "hover"},       {"mousedown", "mouse down"}, {"mousedownat", "mouse down"},
      {"mouseup", "mouse up"},      {"mouseupat", "mouse up"},   {"mousemove", "mouse move"},
      {"mousemoveat", "mouse move"}};
  const Command& current = command();
  const auto is_same = [&](int places, std::string_view name) {
    return ahead(places).name == name && ahead(places).target == current.target;
  };
  const auto is_still = [&](int places, std::string_view name) {
    return is_same(places, name) && ahead(places).value == current.value;
  };
  // The IDE records the parts of a click as well as the click.
  if (current.name == "mousedown" && is_same(1, "mouseup") && is_same(2, "click")) {
    drop("it and the next command are parts of a click");
    ++index_;
  } else if (current.name == "mousedownat" && is_still(1, "mousemoveat") && is_still(2, "mouseupat")) {
    const bool is_followed = is_same(3, "click") || is_same(3, "select") || is_same(3, "addselection") ||
                             is_same(3, "removeselection");
    if (!is_followed) HAG_TRY(click());
    run_.importer.note(current.origin,
                       "merged with the next two commands, which are parts of the same click");
    index_ += 2;
  } else if (current.name == "click" || current.name == "clickat" || current.name == "doubleclick" ||
             current.name == "doubleclickat") {
    if (current.name == "click" &&
        (is_same(1, "doubleclick") ? is_same(-1, "click")
                                   : is_same(1, "click") && is_same(2, "doubleclick"))) {
      drop("it is a part of a double click");
    } else {
      HAG_TRY(click());
    }
  } else if (const auto verb = verbs.find(current.name); verb != verbs.end()) {
    Act act = act_on(verb->second, HAG_TRY(locators().target(current)));
    add_position(act, current.value);
    add(std::move(act));
  } else if (current.name == "mouseout" && moves_mouse(ahead(1).name)) {
    drop("the next command moves the mouse");
  } else if (current.name == "mouseout") {
    // To the corner of the viewport, so that the page does not scroll.
    const Term corner = javascript("[scrollX + 1, scrollY + 1]");
    add(Act{"mouse move", {term_of(css("html"))}, {{{"position", corner}}}});
  } else if (current.name == "draganddroptoobject") {
    Term destination = HAG_TRY(locators().one(current.value, current));
    Target source = HAG_TRY(locators().target(current));
    add(act_on("drag", std::move(source), {std::move(destination)}));
  } else {
    return false;
  }
  return true;
}

Result<void> Converter::click() {
  const Command& current = command();
  const std::string tag = locators().tag(current);
  const bool follows_choice = ahead(-1).name == "select" || ahead(-1).name.ends_with("selection");
  if (follows_choice && (tag == "option" || ahead(-1).target == current.target)) {
    drop("the command before it made that choice");
    return {};
  }
  // A closed list has no option to click.
  if (tag == "option") {
    const Term option = HAG_TRY(locators().one(current.target, current));
    const Term list{inside(located(xpath("ancestor::select")), *option.as<LocatorTerm>())};
    add(with_option({"select", {read_of(Query::Kind::value, option), list}}, "by", "value"));
    return {};
  }
  Act act = act_on(current.name.starts_with("double") ? "doubleclick" : "click",
                   HAG_TRY(locators().target(current)));
  const bool gives_focus =
      ahead(1).target == current.target &&
      (ahead(1).name == "type" || ahead(1).name == "sendkeys" || ahead(1).name == "select");
  if (current.name.ends_with("at") && !gives_focus && tag != "a" && tag != "button")
    add_position(act, current.value);
  add(std::move(act));
  return {};
}

Result<bool> Converter::convert_entry() {
  const Command& current = command();
  const std::string& name = current.name;
  if (name == "type" || name == "sendkeys") {
    HAG_TRY(enter_keys());
  } else if (name == "editcontent") {
    Target target = HAG_TRY(locators().target(current));
    Term content = run_.variables.text(current.value);
    // The IDE records an editor's markup.
    static const RE2 markup(R"(</\w+>|<br\b|&\w+;)");
    if (RE2::PartialMatch(current.value, markup)) {
      add(Let{"",
              javascript("editor.innerHTML = html; editor.dispatchEvent(new Event('input', {bubbles: true}))",
                         {{"editor", std::move(target.locator)}, {"html", std::move(content)}})});
    } else {
      add(act_on("fill", std::move(target), {std::move(content)}));
    }
  } else if (name == "check" || name == "uncheck") {
    add(act_on(name, HAG_TRY(locators().target(current))));
  } else if (name == "select" || name == "addselection" || name == "removeselection") {
    HAG_TRY(choose());
  } else if (name == "submit") {
    Term form = HAG_TRY(locators().one(current.target, current));
    add(Let{"", javascript("form.closest('form').requestSubmit()", {{"form", std::move(form)}})});
  } else {
    return false;
  }
  return true;
}

Result<void> Converter::enter_keys() {
  static const RE2 file_path(R"(([A-Za-z]:[\\/]|/)[^\n]*\.\w{1,5})");
  static const RE2 file_input("(?i)file|upload|attach|photo|image|avatar");
  const Command& current = command();
  Target target = HAG_TRY(locators().target(current));
  if (is_fake_path(current.value) ||
      (RE2::FullMatch(current.value, file_path) && RE2::PartialMatch(current.target, file_input))) {
    const Term path = is_fake_path(current.value) ? file_param(run_.importer, current.origin, current.value)
                                                  : run_.variables.text(current.value);
    add(act_on("upload", std::move(target), {path}));
    return {};
  }

  std::vector<Act> steps = HAG_TRY(key_steps(current.value, run_.variables));
  if (current.name == "type" && (steps.empty() || !operand_index(steps[0].verb, OperandRole::text)))
    steps.insert(steps.begin(), Act{"type", {literal("")}});
  if (current.name == "type") {
    steps[0] = with_option(act_on("fill", std::move(target), std::move(steps[0].operands)), "keys", true);
    steps[0].may_select = locators().tag(current) == "select";
  } else if (steps.empty() || has_trait(steps[0].verb, Trait::holds)) {
    steps.insert(steps.begin(), act_on("focus", std::move(target)));
  } else {
    // The rest go where the focus then is, as after a Tab.
    steps[0] = act_on(steps[0].verb, std::move(target), std::move(steps[0].operands));
  }
  for (Act& step : steps) add(std::move(step));
  return {};
}

Result<void> Converter::choose() {
  const Command& current = command();
  Target list = HAG_TRY(locators().target(current));
  auto [choice, is_value] = locators().option(current.value, list.locator);
  if (current.value.starts_with("index="))
    run_.importer.note(current.origin, "counts options from 1, as version 4 of the IDE does");
  const std::string_view key = is_value ? "value" : "label";
  if (current.name == "addselection") {
    const Term chosen = javascript(fmt::format("[...list.selectedOptions].map(option => option.{})", key),
                                   {{"list", list.locator}});
    choice = {CallTerm{"append", {chosen, std::move(choice)}}};
  } else if (current.name == "removeselection") {
    choice = javascript(
        fmt::format("[...list.selectedOptions].map(option => option.{}).filter(one => one != gone)", key),
        {{"list", list.locator}, {"gone", std::move(choice)}});
  }
  Act act = act_on("select", std::move(list), {std::move(choice)});
  add(is_value ? with_option(std::move(act), "by", "value") : std::move(act));
  return {};
}

Result<bool> Converter::convert_store() {
  const Command& current = command();
  const std::string& name = current.name;
  Variables& variables = run_.variables;
  const bool is_script = name == "executescript" || name == "executeasyncscript" || name == "runscript";
  const bool has_variable = name != "runscript" && !collapsed(current.value).empty();
  Term value;
  if (is_script) {
    value = variables.script(current.target, has_variable, scope());
  } else if (name == "store") {
    value = variables.text(current.target);
  } else if (name == "storejson") {
    value = variables.json(current.target);
  } else if (name == "storetitle") {
    value = {Read{Query::Kind::title}};
  } else if (name == "storetext" || name == "storevalue") {
    value = read_of(name == "storetext" ? Query::Kind::text : Query::Kind::value,
                    HAG_TRY(element_to_read(current.target)));
  } else if (name == "storeelementcount") {
    value = HAG_TRY(locators().count(current.target));
  } else if (name == "storeattribute") {
    const size_t at = current.target.rfind('@');
    if (at == std::string::npos) return failure("its target names no attribute after an @");
    const std::string attribute = current.target.substr(at + 1);
    Term element = HAG_TRY(element_to_read(
        current.target.substr(0, at - (current.target.substr(0, at).ends_with('/') ? 1 : 0))));
    value = live_attribute(variables.text(attribute), std::move(element));
  } else {
    return false;
  }
  if (has_variable || is_script) {
    const std::string stored = has_variable ? variables.name_for(current.value) : "";
    add(Let{stored, value});
    // WebDriver reads a hidden element as empty.
    if (name == "storetext" && locators().tag(current) != "option") {
      const Term is_hidden = negated(read_of(Query::Kind::visible, value.as<Read>()->target[0]));
      add(If{{{is_hidden, {{Let{stored, literal("")}}}}}});
    }
  } else {
    drop("it names no variable");
  }
  return true;
}

Term Converter::address() {
  if (!run_.start_url.empty()) return literal(std::exchange(run_.start_url, ""));
  const std::string written = collapsed(command().target);
  const size_t variable_at = std::min(written.find("${"), written.size());
  const std::string start = written.substr(0, variable_at);
  const std::optional<net::Url> base = net::parse_typed_url(run_.base_url);
  static const RE2 absolute(R"(^[a-zA-Z][\w+.-]*:)");
  if (!base || RE2::PartialMatch(start, absolute)) return run_.variables.text(written);
  if (start.empty() && !written.empty()) {
    const std::string known = run_.variables.constant(written.substr(2, written.find('}') - 2));
    if (RE2::PartialMatch(known, absolute)) return run_.variables.text(written);
    if (known.starts_with('/')) return run_.variables.text(base->origin() + written);
    return {CallTerm{"resolve_url", {literal(base->text()), run_.variables.text(written)}}};
  }
  return run_.variables.text(net::resolve_url(*base, start).value_or(*base).text() +
                             written.substr(variable_at));
}

Result<bool> Converter::convert_other() {
  static const RE2 size(R"(\s*(\d{1,5})\s*[xX×,]\s*(\d{1,5})\s*)");
  const Command& current = command();
  const std::string& name = current.name;
  if (name == "open") {
    here_.frames.clear();
    add(Act{"open", {address()}});
  } else if (name == "goback" || name == "refresh") {
    here_.frames.clear();
    add(Act{name == "goback" ? "back" : "reload"});
  } else if (name == "setwindowsize") {
    int width = 0;
    int height = 0;
    if (RE2::FullMatch(current.target, size, &width, &height)) {
      add(Act{"viewport", {literal(width), literal(height)}});
    } else if (current.target.find("${") != std::string::npos) {
      const auto side = [&](int at) {
        return Term{
            CallTerm{"number",
                     {operation({CallTerm{"split", {run_.variables.text(current.target), literal("x")}}},
                                "[]", literal(at))}}};
      };
      add(Act{"viewport", {side(0), side(1)}});
    } else {
      return failure("its size is not written as 1280x800");
    }
  } else if (name == "echo") {
    add(Act{"print", {run_.variables.text(current.target)}});
  } else if (name == "pause" && current.target.find("${") != std::string::npos) {
    add(Act{
        "wait",
        {operation(literal(Duration(1)), "*", {CallTerm{"number", {run_.variables.text(current.target)}}})}});
  } else if (name == "pause" && plain_number(current.target).value_or(0) > 0) {
    add(Act{"wait", {literal(Duration(std::llround(*plain_number(current.target))))}});
  } else if (name == "pause" || name == "setspeed" || name == "debugger") {
    drop(name == "setspeed" ? "each step waits for its element" : "it only stops the IDE");
  } else {
    return false;
  }
  return true;
}

}  // namespace hag::codegen::selenium
