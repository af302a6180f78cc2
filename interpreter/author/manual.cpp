#include "interpreter/author/manual.hpp"

#include <fmt/format.h>

#include "grammar/vocabulary.hpp"
#include "interpreter/check/locked_code.hpp"
#include "runtime/core/verb_traits.hpp"

namespace hag::interpreter {
namespace {

constexpr std::string_view purpose = R"(# The body
This task will be replayed without you: on other data, with other values of its variables, perhaps on a restyled site. So also give `body`: a short program in the language below that does the task rightly in all those cases, or stops. Give it only if you vouch for that. If the task takes judgement that no program has, such as a summary, give `needs_model` with the reason instead.
)";

constexpr std::string_view for_ai =
    R"(Work with `run`, several statements at a time, writing them as the body will have them, and then give the body with `done`. It is not run again, but tested against a record of what happened: from the first page, it must take the steps that were taken, on the same elements and with the same values. So it may say in general what you did by pointing, or loop where you did a round by hand, and it may have further checks, and branches that today's data does not take. You may leave out a detour that came back to the same page or ended in an `open`. `return` the answer only if the task says that it is used.
)";

constexpr std::string_view for_perform =
    R"(The body is tested on a copy of this page, where it must take the very action that you name. After a click or a key it ends in an `expect`, such as: let before = page.url, the click, expect page.url != before.
)";

constexpr std::string_view for_reading =
    R"(The body only reads this page: it cannot click, open or turn pages. It must `return` your own answer, and holds no part of that answer.
)";

constexpr std::string_view rules = R"(Rules, which are checked:
- Write out every condition, filter, comparison and sum of the task, even one that makes no difference today. Use each variable by its name: one that only a check uses ties the body to today's value.
- Pick an item among its like by a rule: the task's words, a variable or a computed value, never what it is called today. Match cells and names whole, so write `having` where a click of yours is shown with `containing`. Find columns by heading.
- A text that is not in the task, and that you enter or that names one entry of a list or a menu, must be declared (a heading, a label or a button need not): in `fixed` if it is the site's own wording whatever the data, in `made_up` if you were asked to invent it.
- `first`, `last` and `nth` need `position`: the words of the task, quoted exactly, that ask for that place.
- Before each `all`, `each`, `count of`, `for` and test for a record outside `every page` and `expect`, a guard is added for you that stops the body if the page has a pager. To do without it, say in `one_page` why the other pages cannot matter.
- A locator that matches nothing must not pass for an empty list or a "no". Before a count, an `all`, an `each` or an `is visible` decides anything, `expect` the column or the list that it reads, or else the site's own words for an empty list: expect text "No books" is visible or count of column "Title" > 0.
- The site may rename a word that you filter or decide by, such as a status, and the body must then stop. So first `expect` the word where it shows whatever the data, or else that each value is one of those that the site has: expect len(rows where not (["Open", "Closed"] contains it.state)) == 0. Where the task itself names a record whose absence would be the answer, declare that name in `sought`.
- Otherwise lean on as little of the design as you can, since every locator and check is one more thing that a restyle can break. Steps and `text of` stop by themselves on a wrong page, so check no heading or caption. Scope a locator only where it would have two matches. What lasts best is addresses and their parameters, columns, labels (leave out the colon or asterisk), the names of links and buttons, and the words of messages. Landmarks, tags, classes and ids last worst.
- For a case that you cannot foresee, write: fail "what was found". You will be called if it comes.
)";

constexpr std::string_view rules_of_acting =
    R"(- An item may be on another page of its list tomorrow, so search for it, or go through `every page`.
- After a step that saves, and after the last click or key on each path (so also before an `if` that may do nothing), `expect` something that was false just before that step and that a refusal by the site would leave false, such as the saved value where the page shows it, what page.url has after a move, or the site's message. That something has gone is not enough alone, since it has gone from an error page too. A refusal may share words with that message, so match it whole, with a wildcard only for figures and inside quotation marks, and \P{L}* for an icon at either end: text /^\P{L}*Order \d+ for “.+” was sent\P{L}*$/. A body that has nothing to do says why with an `if`.
)";

constexpr std::string_view language = R"(# The language
One statement on a line. let x = E; x = E; if E { … } else { … }; for x in E { … }; while E { … }; break; continue; return E
Values: "text ${E}", 1.5, true, null, 2s, [a, b], {name: E}, /pattern/i, list[0], object.name. Operators: + - * / % == != < <= > >= contains matches and or not. None converts, so use number(…) and string(…). They mind letter case, so compare a variable with the page's text through lower(…).
Locators: button "Save", link /docs/i (any ARIA role, with a literal name); role link name (a name that is no literal); role row; label T; placeholder T; text T; alt T; testid T; css "selector" (a literal); column T (the cells under that heading, row headers too); L in L2; L having L2; L containing /pattern/; L first; L last; L nth N; (L | L2) (L2 if L matches nothing). Text matches whole, in any case, and a pattern in part. `containing`, `first`, `last` and `nth` bind tightest, then `having`, then `in`. A step or a read needs exactly one visible match, and waits for it.
Reads: text of L; value of L (a field's; a select's is the chosen option's value); attr "href" of L; count of L; all L (a list of locators); L is visible, hidden, checked, enabled; page.url; page.title
Lists: LIST where CONDITION and LIST map VALUE know the item as `it`, and bind most loosely. In each L {name: E, …}, locators look inside each match, and a read that finds nothing gives null.
for rows in every page of L by L2 { … } clicks L2 until it is absent or disabled; `rows` are the page's matches of L, and last only until the next page. If the pager has only numbers, L2 is the link after the current one, as in css ".current + a" containing /^\d+$/.
Examples:
let row = role row having (role cell name in column "Title")
let books = each role row having column "Title" {title: text of column "Title", year: number(text of column "Year")}
let oldest = min(books where it.year > 1900, "year").title
let titles = flatten(every page of css ".card" by link "Next" map (it map text of role heading in it))
)";

std::string steps_of_language() {
  std::vector<std::string_view> usages;
  for (const grammar::StepForm& form : grammar::step_forms()) {
    if (has_trait(form.verb, Trait::lockable) && !has_trait(form.verb, Trait::by_coordinates))
      usages.push_back(form.usage);
  }
  return fmt::format(
      "Steps: {}. `optional` before a step skips it if its element does not come. "
      "A secret is a variable: fill label \"PIN\" with pin. On this site, open with_query(page.url, {{page: "
      "1}}) or resolve_url(page.url, \"/path\").\n",
      fmt::join(usages, "; "));
}

}  // namespace

std::string manual_for(ir::AiVerb verb, const stdlib::Library& library) {
  const bool acts = verb == ir::AiVerb::ai || verb == ir::AiVerb::perform;
  std::vector<std::string> functions;
  for (const stdlib::Builtin& builtin : library.functions) {
    if (is_lockable(builtin)) functions.push_back(signature(builtin));
  }
  return fmt::format(
      "{}{}{}{}\n{}{}Functions: {}. number() takes the one number in a text, such as a price. capture() "
      "gives the first group, or fails. min() and max() give the item. Dates are text such as "
      "\"2026-03-01\": add_time(date, {{days: 7}}), "
      "parse_time(text, \"%d %B %Y\").",
      purpose,
      verb == ir::AiVerb::ai ? for_ai
      : acts                 ? for_perform
                             : for_reading,
      rules, acts ? rules_of_acting : "", language,
      acts ? steps_of_language() : "expect CONDITION waits until it is true, or fails.\n",
      fmt::join(functions, " "));
}

}  // namespace hag::interpreter
