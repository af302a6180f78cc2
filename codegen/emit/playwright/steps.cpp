// The calls for steps.
#include <fmt/format.h>

#include <set>

#include "codegen/emit/playwright/printer.hpp"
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

// `options`, then those of the step under Playwright's names. Empty if there are none.
std::string PlaywrightPrinter::options_of(const Act& act, std::vector<std::string> options) {
  static const std::set<std::string_view> passed_on = {"button",      "by",       "full_page", "keys",
                                                       "landscape",   "position", "pixels",    "percent",
                                                       "to_position", "wheel"};
  for (const auto& [name, value] : act.with.fields) {
    const auto* items = value.as<ListTerm>();
    if (name == "modifiers") {
      std::vector<std::string> keys;
      for (const Term& key : items != nullptr ? items->items : std::vector{value})
        keys.push_back(keys_of(key));
      options.push_back("modifiers: [" + listed(keys) + (constant_of(value) ? "]" : "].flat()"));
    } else if (name == "delay") {
      options.push_back("delay: " + milliseconds(value));
    } else if (passed_on.contains(name)) {
      options.push_back(camel_case(name) + ": " + code_of(value).text);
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

// Playwright's PDF has no time limit.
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

std::string PlaywrightPrinter::output_path(const Act& act) {
  return outline_.has_parallel_loop ? helper_call("claimFile", {operand_at(act, 0)}).text
                                    : operand_code(act, 0);
}

void PlaywrightPrinter::call(const std::string& function, std::vector<std::string> arguments) {
  out_.add(awaited_call(function, std::move(arguments)));
}

void PlaywrightPrinter::call_helper(const std::string& helper, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "page");
  call(helpers_.use(helper), std::move(arguments));
}

void PlaywrightPrinter::call_on_target(const Act& act, const std::string& helper,
                                       const std::string& argument) {
  call_helper(helper, {step_target(act), argument, options_of(act)});
}

std::string PlaywrightPrinter::settled_page(std::string_view purpose) {
  return fmt::format("(await {}(page, \"{}\"))", helpers_.use("settled"), purpose);
}

void PlaywrightPrinter::print_open(const Act& act) {
  if (has_trait(act.verb, Trait::opens_tab))
    out_.add(fmt::format("page = await {}(page);", helpers_.use("newTab")));
  const Term& address = operand_for(act, OperandRole::address);
  if (address.is_null()) return;
  std::string going = awaited_call(helpers_.use("goTo"), {"page", address_of(address), options_of(act)});
  if (!outline_.has_parallel_loop) return out_.add(going);
  going.pop_back();
  call_helper("checkLoad", {going});
}

void PlaywrightPrinter::print_entry(const Act& act, const std::string& helper) {
  const Term& text = operand_for(act, OperandRole::text);
  const bool is_text = outline_.shape_of(text) == Shape::text;
  call_on_target(act, helper, (is_text ? code_of(text) : helper_call("typedText", {text})).text);
}

void PlaywrightPrinter::print_key_move(const Act& act, std::string_view method) {
  const std::string tab = temporary("tab");
  call_helper("unaimed",
              {fmt::format("({0}) => {0}.keyboard.{1}({2})", tab, method, keys_of(operand_at(act, 0)))});
}

void PlaywrightPrinter::print_scroll(const Act& act, const std::string& way) {
  const bool has_percent = option_of(act.with, "percent") != nullptr;
  call_helper("scroll", {step_target(act), options_of(act, std::vector(has_percent ? 0 : 1, way))});
}

void PlaywrightPrinter::print_screenshot(const Act& act) {
  const std::string subject =
      operand_for(act, OperandRole::target).is_null()
          ? settled_page("look")
          : fmt::format("(await {}({}))", helpers_.use("elementOf"), listed({"page", step_target(act)}));
  call(subject + ".screenshot", {options_of(act, {"path: " + output_path(act)})});
}

void PlaywrightPrinter::print_dialog_answer(const Act& act, bool accepts) {
  const Term& answer = operand_for(act, OperandRole::answer);
  const Term* after = option_of(act.with, "after");
  const Term* always = option_of(act.with, "always");
  const std::string given = fmt::format("{{ accept: {}{} }}", accepts,
                                        answer.is_null() ? "" : ", text: " + as_printed(answer).text);
  if (always != nullptr && constant_of(*always) != Value(false)) {
    out_.add(fmt::format("{}.always = {};", helpers_.use("dialogs"), given));
  } else if (after != nullptr) {
    out_.add(fmt::format("{}.next[{}] = {};", helpers_.use("dialogs"), code_of(*after).text, given));
  } else {
    out_.add(fmt::format("{}({});", helpers_.use("queueAnswer"), given));
  }
}

// The one place in this target that spells verbs.
const std::map<std::string_view, PlaywrightPrinter::Translation>& PlaywrightPrinter::translations() {
  using Self = PlaywrightPrinter;
  // clang-format off
  static const std::map<std::string_view, Translation> table = {
      {"open", [](Self& p, const Act& act) { p.print_open(act); }},
      {"back", [](Self& p, const Act& act) { p.call_helper("goBack", {p.options_of(act)}); }},
      {"forward", [](Self& p, const Act& act) { p.call_helper("goForward", {p.options_of(act)}); }},
      {"reload", [](Self& p, const Act& act) { p.call_helper("reload", {p.options_of(act)}); }},
      {"wait", [](Self& p, const Act& act) { p.call(p.helpers_.use("pause"), {p.milliseconds(operand_at(act, 0))}); }},
      {"viewport", [](Self& p, const Act& act) {
         p.call(p.settled_page("act") + ".setViewportSize",
                {"{ width: " + p.operand_code(act, 0) + ", height: " + p.operand_code(act, 1) + " }"}); }},

      {"click", [](Self& p, const Act& act) { p.call_on_target(act, "click"); }},
      {"doubleclick", [](Self& p, const Act& act) { p.call_on_target(act, "doubleClick"); }},
      {"rightclick", [](Self& p, const Act& act) {
         p.call_helper("click", {p.step_target(act), p.options_of(act, {"button: \"right\""})}); }},
      {"click at", [](Self& p, const Act& act) {
         p.call_helper("clickAt", {p.operand_code(act, 0), p.operand_code(act, 1), p.options_of(act)}); }},
      {"hover", [](Self& p, const Act& act) { p.call_on_target(act, "hover"); }},
      {"drag", [](Self& p, const Act& act) { p.call_on_target(act, "drag", p.step_target(act, OperandRole::destination)); }},
      {"mouse down", [](Self& p, const Act& act) { p.call_on_target(act, "mouseDown"); }},
      {"mouse up", [](Self& p, const Act& act) { p.call_on_target(act, "mouseUp"); }},
      {"mouse move", [](Self& p, const Act& act) { p.call_on_target(act, "mouseMove"); }},

      {"fill", [](Self& p, const Act& act) { p.print_entry(act, "fill"); }},
      {"type", [](Self& p, const Act& act) { p.print_entry(act, "typeInto"); }},
      {"press", [](Self& p, const Act& act) { p.call_on_target(act, "press", p.keys_of(operand_at(act, 0))); }},
      {"key down", [](Self& p, const Act& act) { p.print_key_move(act, "down"); }},
      {"key up", [](Self& p, const Act& act) { p.print_key_move(act, "up"); }},
      {"focus", [](Self& p, const Act& act) { p.call_on_target(act, "focusOn"); }},
      {"select", [](Self& p, const Act& act) { p.call_on_target(act, "choose", p.operand_code(act, 0)); }},
      {"check", [](Self& p, const Act& act) { p.call_on_target(act, "setChecked", "true"); }},
      {"uncheck", [](Self& p, const Act& act) { p.call_on_target(act, "setChecked", "false"); }},
      {"upload", [](Self& p, const Act& act) { p.call_on_target(act, "upload", p.operand_code(act, 0)); }},

      {"scroll to", [](Self& p, const Act& act) { p.call_on_target(act, "scrollInto"); }},
      {"scroll down", [](Self& p, const Act& act) { p.print_scroll(act, "screens: 1"); }},
      {"scroll up", [](Self& p, const Act& act) { p.print_scroll(act, "screens: -1"); }},
      {"scroll top", [](Self& p, const Act& act) { p.print_scroll(act, "percent: 0"); }},
      {"scroll bottom", [](Self& p, const Act& act) { p.print_scroll(act, "percent: 100"); }},

      {"new tab", [](Self& p, const Act& act) { p.print_open(act); }},
      {"switch tab", [](Self& p, const Act& act) {
         p.out_.add("page = " + awaited_call(p.helpers_.use("switchTab"), {"page", p.operand_code(act, 0), p.limit_code(act)})); }},
      {"close tab", [](Self& p, const Act& /*act*/) {
         p.out_.add("page = " + awaited_call(p.helpers_.use("closeTab"), {"page"})); }},
      {"dialog accept", [](Self& p, const Act& act) { p.print_dialog_answer(act, true); }},
      {"dialog dismiss", [](Self& p, const Act& act) { p.print_dialog_answer(act, false); }},

      {"screenshot", [](Self& p, const Act& act) { p.print_screenshot(act); }},
      {"pdf", [](Self& p, const Act& act) {
         p.call(p.settled_page("look") + ".pdf", {p.options_without_limit(act, {"path: " + p.output_path(act)})}); }},
      {"save session", [](Self& p, const Act& act) { p.call_helper("saveSession", {p.output_path(act)}); }},
      {"load session", [](Self& p, const Act& act) { p.call_helper("loadSession", {p.operand_code(act, 0)}); }},

      {"expect", [](Self& p, const Act& act) { p.print_check(act, operand_at(act, 0)); }},
      {"wait until", [](Self& p, const Act& act) { p.print_check(act, operand_at(act, 0)); }},
      {"print", [](Self& p, const Act& act) { p.out_.add("console.log(" + p.masked(p.as_printed(operand_at(act, 0)).text) + ");"); }},
      {"output", [](Self& p, const Act& act) { p.out_.add("console.log(" + p.masked(p.helper_call("toJson", {operand_at(act, 0)}).text) + ");"); }},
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
  }
  found->second(*this, act);
  if (outline_.has_parallel_loop && operand_for(act, OperandRole::address).is_null())
    call(helpers_.use("checkLoad"), {"page"});
  if (act.is_optional) out_.close();
}

}  // namespace hag::codegen
