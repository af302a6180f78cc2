#include "grammar/vocabulary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>

namespace hag::grammar {
namespace {

std::vector<StepForm> define_step_forms() {
  const Slot operand;
  const Slot optional{"", true};
  const Slot panel{"in", true};
  return {
      {"open", {operand}, "open URL"},
      {"back", {}, "back"},
      {"forward", {}, "forward"},
      {"reload", {}, "reload"},
      {"viewport", {operand, {","}}, "viewport WIDTH, HEIGHT"},
      {"click", {operand}, "click LOCATOR"},
      {"click at", {operand, {","}}, "click at X, Y"},
      {"doubleclick", {operand}, "doubleclick LOCATOR"},
      {"rightclick", {operand}, "rightclick LOCATOR"},
      {"hover", {operand}, "hover LOCATOR"},
      {"drag", {operand, {"to"}}, "drag LOCATOR to LOCATOR"},
      {"mouse down", {operand}, "mouse down LOCATOR"},
      {"mouse up", {operand}, "mouse up LOCATOR"},
      {"mouse move", {operand}, "mouse move LOCATOR"},
      {"fill", {operand, {"with"}}, "fill LOCATOR with TEXT"},
      {"type", {operand, {"into", true}}, "type TEXT [into LOCATOR]"},
      {"press", {operand, {"on", true}}, "press KEY [on LOCATOR]"},
      {"key down", {operand}, "key down KEY"},
      {"key up", {operand}, "key up KEY"},
      {"focus", {operand}, "focus LOCATOR"},
      {"select", {operand, {"from"}}, "select CHOICE from LOCATOR"},
      {"check", {operand}, "check LOCATOR"},
      {"uncheck", {operand}, "uncheck LOCATOR"},
      {"upload", {operand, {"into"}}, "upload PATH into LOCATOR"},
      {"scroll to", {operand}, "scroll to LOCATOR"},
      {"scroll down", {panel}, "scroll down [in LOCATOR]"},
      {"scroll up", {panel}, "scroll up [in LOCATOR]"},
      {"scroll top", {panel}, "scroll top [in LOCATOR]"},
      {"scroll bottom", {panel}, "scroll bottom [in LOCATOR]"},
      {"wait", {operand}, "wait DURATION"},
      {"wait until", {operand}, "wait until CONDITION"},
      {"expect", {operand}, "expect CONDITION"},
      {"new tab", {optional}, "new tab [URL]"},
      {"switch tab", {operand}, "switch tab NUMBER|TEXT|PATTERN"},
      {"close tab", {}, "close tab"},
      {"dialog accept", {optional}, "dialog accept [TEXT]"},
      {"dialog dismiss", {}, "dialog dismiss"},
      {"screenshot", {operand, {"of", true}}, "screenshot PATH [of LOCATOR]"},
      {"pdf", {operand}, "pdf PATH"},
      {"save session", {operand}, "save session PATH"},
      {"load session", {operand}, "load session PATH"},
      {"print", {operand}, "print VALUE"},
      {"output", {operand}, "output VALUE"},
      {"fail", {operand}, "fail MESSAGE"},
      {"skip", {operand}, "skip REASON"},
  };
}

// clang-format off
constexpr auto roles = std::to_array<std::string_view>({
    "alert", "alertdialog", "application", "article", "banner", "blockquote", "button", "caption", "cell",
    "checkbox", "code", "columnheader", "combobox", "complementary", "contentinfo", "definition", "deletion",
    "dialog", "directory", "document", "emphasis", "feed", "figure", "form", "generic", "grid", "gridcell",
    "group", "heading", "img", "insertion", "link", "list", "listbox", "listitem", "log", "main", "marquee",
    "math", "menu", "menubar", "menuitem", "menuitemcheckbox", "menuitemradio", "meter", "navigation", "none",
    "note", "option", "paragraph", "presentation", "progressbar", "radio", "radiogroup", "region", "row",
    "rowgroup", "rowheader", "scrollbar", "search", "searchbox", "separator", "slider", "spinbutton", "status",
    "strong", "subscript", "superscript", "switch", "tab", "table", "tablist", "tabpanel", "term", "textbox",
    "time", "timer", "toolbar", "tooltip", "tree", "treegrid", "treeitem"});

constexpr auto reserved_words = std::to_array<std::string_view>({
    "and", "break", "catch", "continue", "else", "false", "fn", "for", "if", "in", "is", "let", "not", "null",
    "or", "return", "true", "try", "while"});

constexpr auto joining_words = std::to_array<std::string_view>({
    "and", "as", "containing", "contains", "first", "from", "in", "into", "is", "last", "matches", "nth", "of",
    "on", "or", "to", "using", "with", "within"});
// clang-format on

static_assert(std::ranges::is_sorted(roles));

}  // namespace

std::span<const StepForm> step_forms() {
  static const std::vector<StepForm> table = define_step_forms();
  return table;
}

std::span<const StepForm* const> step_forms_starting(std::string_view word) {
  static const auto by_first_word = [] {
    std::unordered_map<std::string_view, std::vector<const StepForm*>> index;
    for (const StepForm& form : step_forms()) {
      const std::string_view first = form.verb.substr(0, form.verb.find(' '));
      auto& forms = index[first];
      const bool follows_one_word = !forms.empty() && forms.back()->verb == first;
      forms.insert(follows_one_word ? std::prev(forms.end()) : forms.end(), &form);
    }
    return index;
  }();
  const auto found = by_first_word.find(word);
  if (found == by_first_word.end()) return {};
  return found->second;
}

std::vector<std::string> usage_hints(std::string_view word, std::string_view next) {
  std::vector<std::string> hints;
  for (const StepForm* form : step_forms_starting(word))
    hints.push_back(fmt::format("write: {}", form->usage));
  if (is_joining_word(next)) {
    hints.push_back(fmt::format("`{0}` never starts an operand; for a variable, write ({0})", next));
  }
  return hints;
}

std::span<const std::string_view> aria_roles() {
  return roles;
}

bool is_aria_role(std::string_view word) {
  return std::ranges::binary_search(roles, word);
}

bool is_reserved(std::string_view word) {
  return std::ranges::find(reserved_words, word) != reserved_words.end();
}

bool is_joining_word(std::string_view word) {
  return std::ranges::find(joining_words, word) != joining_words.end();
}

}  // namespace hag::grammar
