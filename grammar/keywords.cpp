#include "grammar/keywords.hpp"

#include <algorithm>
#include <vector>

namespace hag::grammar {
namespace {

std::vector<Keyword> define_keywords() {
  using enum Keyword::Kind;
  // clang-format off
  return {
      {declaration, "fn", "fn NAME(A, B = DEFAULT) { … }", "A function. It can be called above its definition."},
      {declaration, "action", "action NAME(A: TYPE) [DESCRIPTION] { … }",
       "A function that a model may call during an AI step."},
      {declaration, "test", "test NAME [for ROW in LIST] { … }", "A test, in a browser context of its own."},
      {declaration, "before each", "before each { … }", "Set-up for each test of the file."},
      {declaration, "after each", "after each { … }", "Clean-up for each test of the file."},
      {declaration, "after all", "after all { … }", "Clean-up after the last test of the file."},
      {declaration, "tests in order", "tests in order",
       "Each test of the file carries on from the one before, and runs only if that has not failed."},
      {declaration, "param", "param NAME [= DEFAULT]", "A value from `--param` or `HAG_PARAM_NAME`."},
      {declaration, "secret", "secret NAME",
       "Text from `--secrets-file` or `HAG_SECRET_NAME`, which reaches no log and no model."},
      {declaration, "schema", "schema NAME { FIELD: TYPE [DESCRIPTION] }", "Names a type, for AI steps."},
      {declaration, "import", "import PATH", "Takes the functions, actions and schemas of a file or a `std/…` module."},
      {declaration, "mcp", "mcp NAME { … }", "An MCP server, whose tools the model and the script can call."},

      {statement, "let", "let NAME = VALUE", "A variable, known to the end of its block."},
      {statement, "if", "if CONDITION { … } [else { … }]", "Runs the block if the condition is true now."},
      {statement, "for", "for NAME in ITEMS { … }", "Loops over a list's items, or a locator's visible matches."},
      {statement, "while", "while CONDITION { … }", "Loops for as long as the condition is true."},
      {statement, "break", "break", "Ends the loop."},
      {statement, "continue", "continue", "Goes on with the loop's next round."},
      {statement, "return", "return [VALUE]", "Ends a function, a test or an AI step's body."},
      {statement, "retry", "retry TIMES { … }", "Runs the block again after a failure, that many times in all."},
      {statement, "try", "try { … } [catch [NAME] { … }] [finally { … }]", "Catches a failure, or cleans up after one."},
      {statement, "optional", "optional STEP", "Skips the step if the page settles without its element."},
      {statement, "task", "task NAME { … }", "Names a group of steps in the log."},
      {statement, "session", "session NAME { … }", "Signs in once in a run for each name."},
      {statement, "context", "context NAME { … }", "Runs the block as another user, in the test's browser context of that name."},
      {statement, "clean up", "clean up { … }", "Runs the block when the test ends, however it ends. The last one runs first."},

      {action, "ai", "ai INSTRUCTION [as TYPE] [{ BODY }]",
       "A task of many steps, done by its body or else by a model. Its value is the answer."},
      {action, "perform", "perform INSTRUCTION [{ BODY }]", "One action, for at most one model call."},
      {action, "extract", "extract TYPE [INSTRUCTION] [in LOCATOR] [{ BODY }]", "Reads data of that type from the page."},
      {action, "ask", "ask QUESTION [{ BODY }]", "Answers true or false about the page."},
      {action, "parallel for", "parallel for NAME in LIST [using {OPTION: VALUE}] { … }",
       "Does several items at once, each on a page of its own, and gives what they return, in order."},
      {action, "js", "js CODE [using {NAME: VALUE}]", "Runs the page's own script, and gives its last value, awaited."},
      {action, "download", "download { … }", "Runs the block, waits for the download, and gives `{path, name}`."},
      {action, "response", "response URL { … }",
       "Runs the block, waits for that response, and gives `{url, status, headers, body}`."},

      {operand, "role", "role ROLE [NAME]", "Finds elements by ARIA role, with any name or with this one."},
      {operand, "label", "label TEXT", "Finds a control by its label."},
      {operand, "text", "text TEXT", "Finds the innermost element that has this text."},
      {operand, "placeholder", "placeholder TEXT", "Finds a control by its placeholder."},
      {operand, "alt", "alt TEXT", "Finds an image by its `alt` text."},
      {operand, "title", "title TEXT", "Finds elements by their `title` attribute."},
      {operand, "testid", "testid TEXT", "Finds elements by `data-testid`."},
      {operand, "column", "column HEADING", "Finds the body cells under that heading of a table."},
      {operand, "css", "css SELECTOR", "Finds elements by CSS selector, also in open shadow roots."},
      {operand, "xpath", "xpath PATH", "Finds elements by XPath."},
      {operand, "text of", "text of LOCATOR", "The text as it is rendered, with white space collapsed."},
      {operand, "value of", "value of LOCATOR", "A control's value."},
      {operand, "html of", "html of LOCATOR", "The HTML inside the element."},
      {operand, "count of", "count of LOCATOR", "How many visible matches there are now."},
      {operand, "attr", "attr NAME of LOCATOR", "An attribute, or `null`."},
      {operand, "all", "all LOCATOR", "A list with a locator for each visible match."},
      {operand, "each", "each LOCATOR {FIELD: VALUE}",
       "A list with an object for each visible match. The fields look inside that match, which is `it`."},
      {operand, "every page of", "every page of ITEMS by CONTROL",
       "Goes through a list's pages, for `for` or `map`. Each page is the list of its items."},
      {operand, "not", "not CONDITION", "The opposite."},

      {constant, "true", "true", "A boolean."},
      {constant, "false", "false", "A boolean."},
      {constant, "null", "null", "No value."},
      {constant, "page.url", "page.url", "The address of the page."},
      {constant, "page.title", "page.title", "The title of the page."},
      {constant, "page.dialog", "page.dialog", "The message of the last dialog in any tab, or `null`."},

      {sequel, "and", "A and B", "Whether both are true. B is evaluated only if it is needed."},
      {sequel, "or", "A or B", "Whether either is true. B is evaluated only if it is needed."},
      {sequel, "contains", "WHOLE [not] contains PART", "Whether text has a part, a list an item, or an object a field."},
      {sequel, "matches", "TEXT [not] matches PATTERN", "Whether the pattern matches anywhere in the text."},
      {sequel, "is", "LOCATOR is [not] STATE", "Whether the element is in that state now."},
      {sequel, "in", "LOCATOR in LOCATOR", "The matches inside another element, or inside a frame."},
      {sequel, "containing", "LOCATOR [not] containing TEXT", "The matches whose text includes this."},
      {sequel, "having", "LOCATOR [not] having LOCATOR", "The matches that have such an element inside."},
      {sequel, "being", "LOCATOR [not] being STATE", "The matches that are in that state."},
      {sequel, "being level", "LOCATOR [not] being level NUMBER", "The headings, or items of a tree, of that level."},
      {sequel, "where", "LIST where CONDITION", "The items for which the condition is true. The item is `it`."},
      {sequel, "map", "LIST map VALUE", "A list with that value for each item, which is `it`."},
      {sequel, "by", "every page of ITEMS by CONTROL", "The link or button that leads to the next page."},
      {sequel, "nth", "LOCATOR nth NUMBER", "One of the matches. The first is `nth 1`."},
      {sequel, "first", "LOCATOR first", "The first match."},
      {sequel, "last", "LOCATOR last", "The last match."},
      {sequel, "as", "ai INSTRUCTION as TYPE", "The type of the answer."},
      {sequel, "using", "STEP using {OPTION: VALUE}", "Gives options."},
      {sequel, "within", "STATEMENT within DURATION", "One time limit for the whole statement."},
      {sequel, "else", "if CONDITION { … } else { … }", "Runs if no condition before it was true."},
      {sequel, "catch", "try { … } catch [NAME] { … }", "Runs after a failure. `NAME.message` says what it was."},
      {sequel, "finally", "try { … } finally { … }", "Runs however the blocks before it end."},

      {state, "visible", "LOCATOR is visible", "Whether any match is visible now."},
      {state, "hidden", "LOCATOR is hidden", "Whether no match is visible now, or there is none."},
      {state, "present", "LOCATOR is present", "Whether there is a match now, visible or hidden."},
      {state, "enabled", "LOCATOR is enabled", "Whether the one match can be used now."},
      {state, "disabled", "LOCATOR is disabled", "Whether the one match is disabled now."},
      {state, "checked", "LOCATOR is checked", "Whether the one match is ticked now."},
      {state, "focused", "LOCATOR is focused", "Whether the one match has the focus now."},
      {state, "selected", "LOCATOR is selected", "Whether the one tab, option or row is selected now."},
      {state, "expanded", "LOCATOR is expanded", "Whether what the one match opens is open now."},
      {state, "pressed", "LOCATOR is pressed", "Whether the one toggle button is on now."},
      {state, "in viewport", "LOCATOR is in viewport", "Whether any part of the one match is on the screen now."},

      {type, "string", "string", "Text."},
      {type, "number", "number", "Any number."},
      {type, "integer", "integer", "A whole number."},
      {type, "boolean", "boolean", "True or false."},
      {type, "file", "file PATH", "A JSON Schema, from a file beside the script."},
  };
  // clang-format on
}

}  // namespace

std::span<const Keyword> keywords() {
  static const std::vector<Keyword> table = define_keywords();
  return table;
}

const Keyword* find_keyword(std::string_view words) {
  const auto found = std::ranges::find(keywords(), words, &Keyword::words);
  return found != keywords().end() ? &*found : nullptr;
}

}  // namespace hag::grammar
