// Playwright's calls for steps.
#include <fmt/format.h>

#include "codegen/emit/playwright/patterns.hpp"
#include "codegen/emit/playwright/printer.hpp"
#include "codegen/emit/typed/recorded_checks.hpp"
#include "runtime/browser/input/keyboard.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"

namespace hag::codegen {
namespace {

using namespace ir;

// Null for one that is left out.
const Term& operand_at(const Act& act, size_t at) {
  static const Term left_out;
  return at < act.operands.size() ? act.operands[at] : left_out;
}

const Term& operand_for(const Act& act, OperandRole role) {
  return operand_at(act, operand_index(act.verb, role).value_or(act.operands.size()));
}

bool has_target(const Act& act) {
  return !operand_for(act, OperandRole::target).is_null();
}

// These take a hidden control too, as a styled box or a file input often is.
bool takes_hidden(const Act& act) {
  return has_trait(act.verb, Trait::ticks | Trait::unticks) ||
         operand_index(act.verb, OperandRole::input_file);
}

std::string awaited_call(const std::string& function, std::vector<std::string> arguments) {
  std::erase(arguments, "");
  return fmt::format("await {}({});", function, listed({listed(arguments)}));
}

}  // namespace

// What follows a locator to hold it to its step's `said` and `recorded`.
std::string PlaywrightPrinter::recorded_check(const Act& act, size_t at) {
  const Term* said = option_of(act.with, "said");
  const Term* recorded = option_of(act.with, "recorded");
  if (said == nullptr && recorded == nullptr) return "";
  const auto* written = operand_at(act, at).as<LocatorTerm>();
  if (written == nullptr) return refuse("`said` or `recorded` for a locator in a variable").text;
  std::vector<std::string> fields;
  if (said != nullptr) fields.push_back("sentence: " + code_of(*said).text);
  if (recorded != nullptr) fields.push_back("hasFallbacks: " + code_of(*recorded).text);
  // Playwright is given no fallback to follow, but one may hold the name.
  const bool has_fallback = at < act.clues.size() && !act.clues[at].fallbacks.empty();
  const auto* fallback = has_fallback ? act.clues[at].fallbacks[0].as<LocatorTerm>() : nullptr;
  if (fallback != nullptr && !is_nameless(*written)) return "";
  if (fallback != nullptr) {
    fields.push_back("locator: " + node_of({.kind = Locator::Kind::either, .parts = {*written, *fallback}}));
  } else if (recorded != nullptr) {
    fields.push_back("locator: " + node_of(*written));
  }
  return fmt::format("{}.locator({}({{ {} }}))", seam, helpers_.use("asRecorded"), listed(fields));
}

std::string PlaywrightPrinter::step_target(const Act& act, OperandRole role) {
  const size_t at = operand_index(act.verb, role).value();
  const Value fingerprint = at < act.clues.size() ? act.clues[at].fingerprint : Value();
  if (!fingerprint.is_null()) is_framed_ = fingerprint["framed"].is_true();
  std::string target =
      takes_hidden(act) ? best_matches_of(operand_at(act, at)) : visible_matches_of(operand_at(act, at));
  is_framed_.reset();
  return target + recorded_check(act, at);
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
      const char* key = !operand_index(act.verb, OperandRole::destination) ? "position"
                        : name == "position"                               ? "sourcePosition"
                                                                           : "targetPosition";
      options.push_back(fmt::format("{}: {{ x: {}, y: {} }}", key, axis(0), axis(1)));
    } else if (name == "modifiers" && !has_trait(act.verb, Trait::by_coordinates)) {
      std::vector<std::string> keys;
      for (const Term& key : items != nullptr ? items->items : std::vector{value})
        keys.push_back(keys_of(key));
      options.push_back("modifiers: [" + listed(keys) + "].flat()");
      if (constant_of(value)) options.back().resize(options.back().rfind('.'));
    } else if (name == "delay") {
      options.push_back("delay: " + milliseconds(value));
    } else if (name == "button" || name == "keys" || name == "by" || name == "landscape" ||
               name == "full_page") {
      options.push_back((name == "full_page" ? "fullPage" : name) + ": " + code_of(value).text);
    } else if (name != "said" && name != "recorded" && name != "within") {
      refuse(fmt::format("the option `{}` of `{}`", name, act.verb));
    }
  }
  if (const std::string limit = limit_code(act); !limit.empty()) options.push_back("timeout: " + limit);
  return options.empty() ? "" : "{ " + listed(options) + " }";
}

std::string PlaywrightPrinter::limit_code(const Act& act) {
  const std::optional<Term> limit = limit_of(act);
  std::string own = limit ? milliseconds(*limit) : "";
  return may_be_limited_ ? helpers_.use("timeLeft") + "(" + own + ")" : own;
}

// Playwright's keyboard, mouse and PDF have no time limit.
std::string PlaywrightPrinter::options_without_limit(const Act& act, std::vector<std::string> options) {
  Act plain{.verb = act.verb, .with = act.with};
  std::erase_if(plain.with.fields, [](const Field& option) { return option.name == "within"; });
  const bool was_limited = std::exchange(may_be_limited_, false);
  std::string code = options_of(plain, std::move(options));
  may_be_limited_ = was_limited;
  return code;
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

std::string PlaywrightPrinter::operand_code(const Act& act, size_t at) {
  return code_of(operand_at(act, at)).text;
}

void PlaywrightPrinter::call(const std::string& function, std::vector<std::string> arguments) {
  out_.add(awaited_call(function, std::move(arguments)));
}

void PlaywrightPrinter::call_on_target(const Act& act, std::string_view method, const std::string& argument) {
  call(fmt::format("{}{}.{}", step_target(act), seam, method), {argument, options_of(act)});
}

void PlaywrightPrinter::print_open(const Act& act) {
  if (has_trait(act.verb, Trait::opens_tab))
    out_.add(fmt::format("page = await {}(page);", helpers_.use("newTab")));
  const Term& address = operand_for(act, OperandRole::address);
  if (address.is_null()) return;
  if (!outline_.has_parallel_loop) return call("page.goto", {address_of(address), options_of(act)});
  std::string going = awaited_call("page.goto", {address_of(address), options_of(act)});
  going.pop_back();
  call(helpers_.use("checkLoad"), {"page", going});
}

void PlaywrightPrinter::print_mouse_button(const Act& act, const std::string& method) {
  Act hover = act;
  std::erase_if(hover.with.fields, [](const Field& option) { return option.name == "button"; });
  call(step_target(act) + ".hover", {options_of(hover)});
  const Term* button = option_of(act.with, "button");
  call("page.mouse." + method, {button != nullptr ? "{ button: " + code_of(*button).text + " }" : ""});
}

void PlaywrightPrinter::print_fill(const Act& act) {
  const std::string text = as_printed(operand_for(act, OperandRole::text)).text;
  call(helpers_.use("fill"), {step_target(act), text, options_of(act)});
}

void PlaywrightPrinter::print_choice(const Act& act) {
  call(helpers_.use("choose"),
       {step_target(act), code_of(operand_for(act, OperandRole::choice)).text, options_of(act)});
}

void PlaywrightPrinter::print_type(const Act& act) {
  const std::string text = as_printed(operand_for(act, OperandRole::text)).text;
  if (!has_target(act)) {
    if (masks_) call(helpers_.use("noteTyped"), {"page.locator(\":root\")", text});
    return call("page.keyboard.type", {text, options_without_limit(act)});
  }
  call(helpers_.use("typeInto"), {step_target(act), text, options_of(act)});
}

void PlaywrightPrinter::print_press(const Act& act) {
  const std::string keys = keys_of(operand_for(act, OperandRole::key));
  if (!has_target(act)) return call("page.keyboard.press", {keys});
  call_on_target(act, "press", keys);
}

void PlaywrightPrinter::print_scroll(const Act& act, const std::string& way) {
  const Term* percent = option_of(act.with, "percent");
  const Term* pixels = option_of(act.with, "pixels");
  call(helpers_.use("scroll"), {has_target(act) ? step_target(act) : "page.locator(\":root\")",
                                "{ " + (percent != nullptr ? "percent: " + code_of(*percent).text : way) +
                                    (pixels != nullptr ? ", pixels: " + code_of(*pixels).text : "") + " }"});
}

void PlaywrightPrinter::print_screenshot(const Act& act) {
  call((has_target(act) ? step_target(act) : "page") + ".screenshot",
       {options_of(act, {"path: " + operand_code(act, 0)})});
}

void PlaywrightPrinter::print_switch_tab(const Act& act) {
  const std::string limit = limit_code(act);
  const std::optional<std::string> glob =
      glob_literal(constant_of(act.operands.at(0)).value_or(Value()).text_or_empty(), "i");
  out_.add("page = " +
           awaited_call(helpers_.use("switchTab"), {"page", glob ? *glob : operand_code(act, 0), limit}));
}

void PlaywrightPrinter::print_dialog_answer(const Act& act, bool accepts) {
  const Term& answer = operand_for(act, OperandRole::answer);
  const Term* after = option_of(act.with, "after");
  const Term* always = option_of(act.with, "always");
  const std::string place = always != nullptr && constant_of(*always) != Value(false)
                                ? "always"
                                : "next[" + (after != nullptr ? code_of(*after).text : "0") + "]";
  out_.add(fmt::format("{}.{} = {{ accept: {}{} }};", helpers_.use("dialogs"), place, accepts,
                       answer.is_null() ? "" : ", text: " + as_printed(answer).text));
}

// The one place in this target that spells verbs.
const std::map<std::string_view, PlaywrightPrinter::Translation>& PlaywrightPrinter::translations() {
  using Self = PlaywrightPrinter;
  // clang-format off
  static const std::map<std::string_view, Translation> table = {
      {"open", [](Self& p, const Act& act) { p.print_open(act); }},
      {"back", [](Self& p, const Act& act) { p.call("page.goBack", {p.options_of(act)}); }},
      {"forward", [](Self& p, const Act& act) { p.call("page.goForward", {p.options_of(act)}); }},
      {"reload", [](Self& p, const Act& act) { p.call("page.reload", {p.options_of(act)}); }},
      {"wait", [](Self& p, const Act& act) { p.call("page.waitForTimeout", {p.milliseconds(operand_at(act, 0))}); }},
      {"viewport", [](Self& p, const Act& act) {
         p.call("page.setViewportSize",
                {"{ width: " + p.operand_code(act, 0) + ", height: " + p.operand_code(act, 1) + " }"}); }},

      {"click", [](Self& p, const Act& act) { p.call_on_target(act, "click"); }},
      {"doubleclick", [](Self& p, const Act& act) { p.call_on_target(act, "dblclick"); }},
      {"rightclick", [](Self& p, const Act& act) {
         p.call(p.step_target(act) + ".click", {p.options_of(act, {"button: \"right\""})}); }},
      {"click at", [](Self& p, const Act& act) {
         p.call("page.mouse.click", {p.operand_code(act, 0), p.operand_code(act, 1), p.options_without_limit(act)}); }},
      {"hover", [](Self& p, const Act& act) { p.call_on_target(act, "hover"); }},
      {"drag", [](Self& p, const Act& act) {
         p.call_on_target(act, "dragTo", p.step_target(act, OperandRole::destination)); }},
      {"mouse down", [](Self& p, const Act& act) { p.print_mouse_button(act, "down"); }},
      {"mouse up", [](Self& p, const Act& act) { p.print_mouse_button(act, "up"); }},
      {"mouse move", [](Self& p, const Act& act) { p.call_on_target(act, "hover"); }},

      {"fill", [](Self& p, const Act& act) { p.print_fill(act); }},
      {"type", [](Self& p, const Act& act) { p.print_type(act); }},
      {"press", [](Self& p, const Act& act) { p.print_press(act); }},
      {"key down", [](Self& p, const Act& act) { p.call("page.keyboard.down", {p.keys_of(operand_at(act, 0))}); }},
      {"key up", [](Self& p, const Act& act) { p.call("page.keyboard.up", {p.keys_of(operand_at(act, 0))}); }},
      {"focus", [](Self& p, const Act& act) { p.call_on_target(act, "focus"); }},
      {"select", [](Self& p, const Act& act) { p.print_choice(act); }},
      {"check", [](Self& p, const Act& act) { p.call(p.helpers_.use("setChecked"), {p.step_target(act), "true", p.options_of(act)}); }},
      {"uncheck", [](Self& p, const Act& act) { p.call(p.helpers_.use("setChecked"), {p.step_target(act), "false", p.options_of(act)}); }},
      {"upload", [](Self& p, const Act& act) { 
         p.call(p.helpers_.use("upload"), {p.step_target(act), p.operand_code(act, 0), p.options_of(act)}); }},

      {"scroll to", [](Self& p, const Act& act) { p.call_on_target(act, "scrollIntoViewIfNeeded"); }},
      {"scroll down", [](Self& p, const Act& act) { p.print_scroll(act, "screens: 1"); }},
      {"scroll up", [](Self& p, const Act& act) { p.print_scroll(act, "screens: -1"); }},
      {"scroll top", [](Self& p, const Act& act) { p.print_scroll(act, "percent: 0"); }},
      {"scroll bottom", [](Self& p, const Act& act) { p.print_scroll(act, "percent: 100"); }},

      {"new tab", [](Self& p, const Act& act) { p.print_open(act); }},
      {"switch tab", [](Self& p, const Act& act) { p.print_switch_tab(act); }},
      {"close tab", [](Self& p, const Act& /*act*/) {
         p.out_.add("page = " + awaited_call(p.helpers_.use("closeTab"), {"page"})); }},
      {"dialog accept", [](Self& p, const Act& act) { p.print_dialog_answer(act, true); }},
      {"dialog dismiss", [](Self& p, const Act& act) { p.print_dialog_answer(act, false); }},

      {"screenshot", [](Self& p, const Act& act) { p.print_screenshot(act); }},
      {"pdf", [](Self& p, const Act& act) {
         p.call("page.pdf", {p.options_without_limit(act, {"path: " + p.operand_code(act, 0)})}); }},
      {"save session", [](Self& p, const Act& act) {
         p.call("page.context().storageState", {"{ path: " + p.operand_code(act, 0) + " }"}); }},
      {"load session", [](Self& p, const Act& act) { p.call("page.context().setStorageState", {p.operand_code(act, 0)}); }},

      {"expect", [](Self& p, const Act& act) { p.print_check(act, operand_at(act, 0)); }},
      {"wait until", [](Self& p, const Act& act) { p.print_check(act, operand_at(act, 0)); }},
      {"print", [](Self& p, const Act& act) { p.out_.add("console.log(" + p.masked(p.as_printed(operand_at(act, 0)).text) + ");"); }},
      {"output", [](Self& p, const Act& act) { p.out_.add("console.log(" + p.masked("JSON.stringify(" + p.operand_code(act, 0) + ")") + ");"); }},
      {"skip", [](Self& p, const Act& act) { p.out_.add("return test.skip(true, " + p.masked(p.as_printed(operand_at(act, 0)).text) + ") as never;"); }},
      {"fail", [](Self& p, const Act& act) { p.out_.add("throw new Error(" + p.masked(p.as_printed(operand_at(act, 0)).text) + ");"); }},
  };
  // clang-format on
  return table;
}

void PlaywrightPrinter::print(const Act& act) {
  const auto found = translations().find(act.verb);
  if (found == translations().end()) {
    refuse("`" + act.verb + "`");
    return;
  }
  if (act.is_optional) {
    const Term& target = operand_for(act, OperandRole::target);
    std::vector<std::string> options(takes_hidden(act) ? 1 : 0, "withHidden: true");
    if (const std::string limit = limit_code(act); !limit.empty()) options.push_back("timeout: " + limit);
    out_.open(fmt::format("if (await {}(page, {}{})) {{", helpers_.use("appears"), target_of(target),
                          options.empty() ? "" : ", { " + listed(options) + " }"));
  } else if (is_stirred_ && has_target(act)) {
    call(helpers_.use("settled"), {"page"});
  }
  found->second(*this, act);
  if (outline_.has_parallel_loop && operand_for(act, OperandRole::address).is_null())
    call(helpers_.use("checkLoad"), {"page"});
  if (act.is_optional) out_.close();
  if (!has_trait(act.verb, Trait::writes_result))
    is_stirred_ = has_trait(act.verb, Trait::clicks | Trait::ticks | Trait::unticks) ||
                  operand_index(act.verb, OperandRole::key) || operand_index(act.verb, OperandRole::choice);
}

}  // namespace hag::codegen
