#include "codegen/import/selectors.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "codegen/emit/hag/terms.hpp"
#include "codegen/import/fields.hpp"
#include "codegen/import/shorthand.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/text.hpp"

namespace hag::codegen {
namespace {

using namespace ir;

constexpr size_t max_fallbacks = 4;

bool looks_generated(const std::string& selector) {
  static const RE2 made_up(
      R"(\d{4}|:r\w{1,3}\\?:|\b(ember|jss|ext-gen|ext-comp-|mui-|react-select-|gwt-uid-|j_idt?|yui_|rc_select_|input[-_]|cdk-[a-z-]+|mat-[a-z-]+)\d)"
      R"(|\b(css|sc)-[a-z]*[A-Z\d]\w{3}|\b(radix|headlessui)-)");
  return RE2::PartialMatch(selector, made_up);
}

}  // namespace

Selector css_selector(const std::string& source) {
  static const RE2 test_id(R"re(\[data-testid=(?:([\w-]+)|"([^"\\]+)"|'([^'\\]+)')\])re");
  static const RE2 noise(R"(\\[0-9a-fA-F]{1,6} ?|\\.|"[^"]*"|'[^']*'|\([^)]*\))");

  static const RE2 position(R"(:(nth|first|last)-|^[\w\s>]*$)");
  if (std::string bare, doubled, single;
      source.starts_with("[data-testid") && RE2::FullMatch(source, test_id, &bare, &doubled, &single))
    return {located(testid(bare + doubled + single)), Grade::marked};
  std::string outline = source;
  RE2::GlobalReplace(&outline, noise, "_");
  const std::string last = outline.substr(outline.find_last_of(" >+~", outline.find_last_not_of(' ')) + 1);
  const std::string tag = last.substr(0, last.find_first_of("#.[:* "));
  const Grade grade = RE2::PartialMatch(outline, position)            ? Grade::positional
                      : looks_generated(source)                       ? Grade::generated
                      : last.find_first_of("#[") != std::string::npos ? Grade::marked
                                                                      : Grade::plain;
  return {located(css(source)), grade, lower_ascii(tag)};
}

Selector xpath_selector(const std::string& source) {
  static const RE2 lone_test(R"re(//([\w-]+|\*)\[@(id|name|data-testid)=(?:"([^"]*)"|'([^']*)')\])re");
  static const RE2 texts(R"("[^"]*"|'[^']*')");
  static const RE2 last_step(R"(/([\w-]+|\*)(\[.*\])?\)?(?:\[\d+\])?$)");
  static const RE2 position(R"(\[\d+\]|last\(\)|^[^\[]*$)");
  std::string tag;
  if (std::string attribute, doubled, single;
      RE2::FullMatch(source, lone_test, &tag, &attribute, &doubled, &single)) {
    Selector same = attribute_selector(attribute, doubled + single);
    // An id is unique, but a name may be another kind of element's too.
    if (attribute == "name" && tag != "*")
      same.locator.text[0] = literal(tag + text_in(same.locator.text[0]));
    same.tag = tag == "*" ? "" : tag;
    return same;
  }
  std::string outline = source;
  RE2::GlobalReplace(&outline, texts, "_");
  std::string test;
  RE2::PartialMatch(outline.substr(std::min(outline.size(), outline.rfind('/'))), last_step, &tag, &test);
  const Grade grade = RE2::PartialMatch(outline, position) ? Grade::positional
                      : looks_generated(source)            ? Grade::generated
                                                           : Grade::plain;
  return {located(xpath(source)), grade, tag == "*" ? "" : lower_ascii(tag)};
}

Selector attribute_selector(const std::string& attribute, const std::string& value) {
  static const RE2 identifier(R"([A-Za-z_][\w-]*)");
  if (attribute == "id" && RE2::FullMatch(value, identifier)) return css_selector("#" + value);
  std::string escaped;
  for (const char c : value) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c == '\n' ? std::string("\\a ") : std::string(1, c);
  }
  return css_selector(fmt::format(R"([{}="{}"])", attribute, escaped));
}

Pattern pattern_for(const std::string& text) {
  static const RE2 special(R"([\\^$.|?*+()\[\]{}/])");
  std::string source = collapsed(text);
  RE2::GlobalReplace(&source, special, R"(\\\0)");
  return {source.empty() ? "." : source};
}

bool picks_row(const std::string& selector) {
  static const RE2 row(R"(\btr(:nth-|\[\d)|\bli(:nth-|\[\d).*(button|btn))");
  return RE2::PartialMatch(selector, row);
}

LocatorTerm frame_at(int index) {
  return located(xpath(fmt::format("(//iframe|//frame)[{}]", index + 1)));
}

LocatorTerm scoped(LocatorTerm locator, const Scope& scope) {
  return scope ? inside(std::move(locator), *scope) : locator;
}

Term scoped_script(Term script, const Scope& scope) {
  auto* read = std::get_if<Read>(&script.form);
  if (scope && read != nullptr)
    read->bindings.fields.push_back({"in_frame", {scoped(located(css("html")), scope)}});
  return script;
}

Target choose_target(std::vector<Selector> alternatives, const Scope& scope) {
  std::ranges::stable_sort(alternatives, {}, &Selector::grade);
  const bool is_best_sound = alternatives.front().grade < Grade::guessed;
  std::set<std::string> seen;
  Target target;
  for (Selector& selector : alternatives) {
    if ((is_best_sound && selector.grade >= Grade::generated) || seen.size() > max_fallbacks) break;
    if (!seen.insert(hag_expression({selector.locator})).second) continue;
    // Not in one expression: g++ 12 miscompiles `(a ? b : c) = {temporary}`.
    Term& place = seen.size() == 1 ? target.locator : target.clues.fallbacks.emplace_back();
    place = {scoped(std::move(selector.locator), scope)};
  }
  return target;
}

Act act_on(std::string verb, Target target, std::vector<Term> others) {
  const size_t place = operand_index(verb, OperandRole::target).value_or(0);
  Act act{std::move(verb), std::move(others)};
  act.operands.insert(act.operands.begin() + static_cast<std::ptrdiff_t>(place), std::move(target.locator));
  if (!target.clues.fallbacks.empty() || !target.clues.fingerprint.is_null()) {
    act.clues.resize(place);
    act.clues.push_back(std::move(target.clues));
  }
  return act;
}

}  // namespace hag::codegen
