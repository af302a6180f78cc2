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
  constexpr bool about_a_value = true;
  // clang-format off
  return {
      {"open", {operand}, "open URL",
       "Loads a URL, a path under the base URL, a bare host, or a file beside the script."},
      {"back", {}, "back", "Goes back in the tab's history."},
      {"forward", {}, "forward", "Goes forward in the tab's history."},
      {"reload", {}, "reload", "Loads the page again."},
      {"viewport", {operand, {","}}, "viewport WIDTH, HEIGHT", "Sets the size of the page's window."},
      {"click", {operand}, "click LOCATOR",
       "Clicks with real mouse input, which reaches that element or none."},
      {"click at", {operand, {","}}, "click at X, Y", "Clicks a point of the viewport."},
      {"doubleclick", {operand}, "doubleclick LOCATOR", "Clicks twice."},
      {"rightclick", {operand}, "rightclick LOCATOR", "Clicks with the right button."},
      {"hover", {operand}, "hover LOCATOR", "Moves the mouse over the element."},
      {"drag", {operand, {"to"}}, "drag LOCATOR to LOCATOR", "Drags one element onto another."},
      {"mouse down", {operand}, "mouse down LOCATOR",
       "Presses a mouse button over the element, and holds it."},
      {"mouse up", {operand}, "mouse up LOCATOR", "Releases a mouse button over the element."},
      {"mouse move", {operand}, "mouse move LOCATOR", "Moves the mouse to the element, as part of a drag."},
      {"fill", {operand, {"with"}}, "fill LOCATOR with TEXT",
       "Replaces a control's value with text or a number."},
      {"type", {operand, {"into", true}}, "type TEXT [into LOCATOR]",
       "Types key by key, where the focus is or into the element."},
      {"press", {operand, {"on", true}}, "press KEY [on LOCATOR]",
       "Presses a key or a chord, such as `\"Enter\"` or `\"Control+A\"`."},
      {"key down", {operand}, "key down KEY", "Holds a key down."},
      {"key up", {operand}, "key up KEY", "Releases a key."},
      {"focus", {operand}, "focus LOCATOR", "Gives the element the focus."},
      {"select", {operand, {"from"}}, "select CHOICE from LOCATOR",
       "Chooses an option by its label or value, or several from a list."},
      {"check", {operand}, "check LOCATOR", "Ticks a box or a radio button, unless it is ticked."},
      {"uncheck", {operand}, "uncheck LOCATOR", "Clears a box, unless it is clear."},
      {"upload", {operand, {"into"}}, "upload PATH into LOCATOR",
       "Gives a path or a list of paths, relative to the script, to a file input or a button that asks for files."},
      {"scroll to", {operand}, "scroll to LOCATOR", "Scrolls the element into view."},
      {"scroll down", {panel}, "scroll down [in LOCATOR]", "Scrolls down by a screenful."},
      {"scroll up", {panel}, "scroll up [in LOCATOR]", "Scrolls up by a screenful."},
      {"scroll top", {panel}, "scroll top [in LOCATOR]", "Scrolls to the top."},
      {"scroll bottom", {panel}, "scroll bottom [in LOCATOR]", "Scrolls to the bottom."},
      {"wait", {operand}, "wait DURATION", "Pauses for a fixed time."},
      {"wait until", {operand}, "wait until CONDITION",
       "Waits until the condition is true, and fails if the time runs out.", about_a_value},
      {"expect", {operand}, "expect CONDITION",
       "Checks the condition again whenever the page changes, until it is true or the time is up.",
       about_a_value},
      {"new tab", {optional}, "new tab [URL]", "Opens a tab, and switches to it."},
      {"switch tab", {operand}, "switch tab NUMBER|TEXT|PATTERN",
       "Switches to a tab by its number, from 1, or by its URL or title."},
      {"close tab", {}, "close tab", "Closes the tab, and returns to the one before."},
      {"dialog accept", {optional}, "dialog accept [TEXT]",
       "Accepts the next dialog, with this text if it asks for some."},
      {"dialog dismiss", {}, "dialog dismiss", "Dismisses the next dialog."},
      {"screenshot", {operand, {"of", true}}, "screenshot PATH [of LOCATOR]",
       "Writes a picture of the page or the element."},
      {"pdf", {operand}, "pdf PATH", "Writes the page as a PDF file."},
      {"save session", {operand}, "save session PATH", "Writes cookies and storage to a file."},
      {"load session", {operand}, "load session PATH", "Takes cookies and storage from a file."},
      {"print", {operand}, "print VALUE", "Writes a line to standard output.", about_a_value},
      {"output", {operand}, "output VALUE", "Writes JSON to standard output.", about_a_value},
      {"fail", {operand}, "fail MESSAGE", "Fails with this message."},
      {"skip", {operand}, "skip REASON", "Skips the test, for this reason."},
  };
  // clang-format on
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
