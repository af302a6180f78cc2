#include "cli/repl/completion.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <hag/json.hpp>
#include <hag/text.hpp>
#include <set>

#include "grammar/keywords.hpp"
#include "runtime/agent/snapshot.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli::repl {
namespace {

using Phrases = std::set<std::string>;

constexpr size_t longest_offered_name = 200;
constexpr Duration time_to_look = std::chrono::seconds(3);

// A field's name may come from its label, its placeholder or its title, so the page is asked.
void add_field_locators(Page& page, const std::string& role, const std::string& name, Phrases& found) {
  static const RE2 field("textbox|searchbox|combobox|listbox|checkbox|radio|switch|spinbutton|slider");
  if (!RE2::FullMatch(role, field)) return;
  if (page.count_of(label(name)).value_or(0) > 0) {
    found.insert("label " + quote(name));
  } else if (page.count_of(placeholder(name)).value_or(0) > 0) {
    found.insert("placeholder " + quote(name));
  }
}

// What is in a frame is left out, since these locators would not find it.
Phrases locators_on(Page& page) {
  const Deadline deadline(time_to_look, page.options().cancellation);
  const Result<agent::Snapshot> snapshot = agent::take_snapshot(page, {}, deadline);
  if (!snapshot) return {};
  Phrases found;
  std::optional<int> frame_depth;
  for (const agent::Line& line : snapshot->lines) {
    if (frame_depth && line.depth > *frame_depth) continue;
    const std::string role = line.label.substr(0, line.label.find(' '));
    frame_depth = role == "frame" ? std::optional(line.depth) : std::nullopt;
    // What a snapshot shows for other roles may be their text, and no name.
    if (!grammar::is_aria_role(role) || !(line.is_control || role == "heading" || role == "img")) continue;
    const std::string name = parse_value(line.label.substr(role.size())).value_or(Value()).text_or_empty();
    const std::string literal = quote(name);
    const bool is_concealed = line.shows_secret && includes(name, Pattern{R"(\*\*\*|\{\{)"});
    if (name.empty() || name.size() > longest_offered_name || is_concealed ||
        grammar::printable(literal) != literal)
      continue;
    found.insert(fmt::format("{} {}", role, literal));
    if (!deadline.is_over()) add_field_locators(page, role, name, found);
  }
  return found;
}

struct Offer {
  Phrases starting;  // Only at the start of a statement.
  Phrases anywhere;
  Phrases later;  // Only after its start.
};

Offer words_for(interpreter::Console& console) {
  using Kind = grammar::Keyword::Kind;
  Offer offer;
  for (const grammar::StepForm& form : grammar::step_forms()) {
    offer.starting.emplace(form.verb);
    for (const grammar::Slot& slot : form.slots) offer.later.emplace(slot.lead);
  }
  for (const grammar::Keyword& keyword : grammar::keywords()) {
    const bool starts = keyword.kind == Kind::declaration || keyword.kind == Kind::statement;
    const bool follows =
        keyword.kind == Kind::sequel || keyword.kind == Kind::state || keyword.kind == Kind::type;
    (starts ? offer.starting : follows ? offer.later : offer.anywhere).emplace(keyword.words);
  }
  for (const auto& variable : console.variables()) offer.anywhere.emplace(variable.first);
  for (const auto& function : console.latest().functions)
    offer.anywhere.insert(std::string(function.first) + "(");
  for (const stdlib::Builtin& builtin : console.host().library.functions)
    offer.anywhere.insert(std::string(builtin.name) + "(");
  return offer;
}

// Where each word begins that is outside quotes.
std::vector<size_t> word_starts(std::string_view line) {
  static const RE2 token(R"re((?s)"(?:[^"\\]|\\.?)*"?|'[^']*'?|#.*|([\w.]+)|.)re", RE2::Latin1);
  std::vector<size_t> starts;
  re2::StringPiece rest(line.data(), line.size());
  for (re2::StringPiece word; RE2::Consume(&rest, token, &word);) {
    if (!word.empty()) starts.push_back(static_cast<size_t>(word.data() - line.data()));
  }
  return starts;
}

void add_those_starting(std::string_view typed, const Phrases& phrases, Phrases& found) {
  const std::string start = lower(typed);
  for (const std::string& phrase : phrases) {
    if (lower(phrase).starts_with(start)) found.insert(phrase);
  }
}

}  // namespace

// A candidate may have several words, so the longest end of the line that starts any is the one that counts.
Completion completion_for(std::string_view before, const std::vector<std::string>& commands,
                          interpreter::Console& console) {
  Phrases found;
  if (const size_t first = before.find_first_not_of(' '); first < before.size() && before[first] == ':') {
    add_those_starting(before.substr(first), {commands.begin(), commands.end()}, found);
    return {first, {found.begin(), found.end()}};
  }
  const Phrases locators = console.page() != nullptr ? locators_on(*console.page()) : Phrases();
  const Offer offer = words_for(console);
  for (const size_t start : word_starts(before)) {
    const size_t last = before.substr(0, start).find_last_not_of(' ');
    const bool starts_statement =
        last == std::string_view::npos || before[last] == '{' || before[last] == '\n';
    for (const Phrases* phrases :
         {&locators, &offer.anywhere, starts_statement ? &offer.starting : &offer.later})
      add_those_starting(before.substr(start), *phrases, found);
    if (!found.empty()) return {start, {found.begin(), found.end()}};
  }
  // A word that has not begun, unless the space is inside quotes.
  const std::vector<size_t> with_next = word_starts(std::string(before) + "x");
  if (with_next.empty() || with_next.back() != before.size()) return {};
  return {before.size(), {locators.begin(), locators.end()}};
}

}  // namespace hag::cli::repl
