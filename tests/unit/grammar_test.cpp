#include <rapidcheck.h>

#include <hag/value.hpp>

#include "grammar/characters.hpp"
#include "grammar/parse.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/text.hpp"
#include "tests/unit/catch.hpp"

namespace hag::grammar {
namespace {

tl::expected<Script, Diagnostic> parse_text(std::string text) {
  return parse(std::make_shared<Source>("test.hag", std::move(text)));
}

TEST_CASE("the tree keeps each comment once, and the span of each part") {
  const auto script =
      parse_text("# one\nfill (css \"#a\" # two\n) with 1 + 2  within 3s # three\r\nif true {\n}\n# four");
  REQUIRE(script);
  const Source& source = *script->source;
  std::vector<std::string_view> comments;
  for (const Span comment : script->comments) comments.push_back(source.slice(comment));
  CHECK(comments == std::vector<std::string_view>{"# one", "# two", "# three", "# four"});

  const Statement& fill = script->statements.at(0);
  CHECK(source.slice(fill.span) == "fill (css \"#a\" # two\n) with 1 + 2  within 3s");
  CHECK(source.slice(fill.as<StepStatement>()->operands.at(1)->span) == "1 + 2");
  CHECK(source.slice(fill.within->span) == "3s");
  CHECK(source.slice(script->statements.at(1).span) == "if true {\n}");
}

TEST_CASE("each of the runtime's verbs has a form with the same operands") {
  for (const browser::Verb& verb : browser::verbs()) {
    INFO(verb.name);
    const auto form = std::ranges::find(step_forms(), verb.name, &StepForm::verb);
    REQUIRE(form != step_forms().end());
    CHECK(
        std::ranges::equal(form->slots, verb.operands, [](const Slot& slot, const browser::Operand& operand) {
          return slot.lead == operand.lead && slot.optional == operand.optional;
        }));
  }
}

TEST_CASE("any text that the runtime quotes reads back as itself") {
  CHECK(rc::check([] {
    const auto code = rc::gen::oneOf(rc::gen::inRange(0U, 0x3000U),
                                     rc::gen::elementOf(std::vector<unsigned>{'$', '{', '\\', '"'}));
    std::string text;
    for (const unsigned one : *rc::gen::container<std::vector<unsigned>>(code)) text += encode_character(one);
    const auto script = parse_text("let x = " + quote(text));
    RC_ASSERT(script.has_value());
    RC_ASSERT(script->statements.at(0).as<Let>()->value->as<TextLiteral>()->value == text);
  }));
}

TEST_CASE("any run of tokens gives a tree or an error that can be shown") {
  const std::vector<std::string> tokens = {
      "click ", "text ",  "of ",     "ai ",  "extract ", "each ", "js ",     "using ", "within ", "in ",
      "as ",    "is ",    "visible", "if ",  "else ",    "let ",  "x",       " ",      "\"a\"",   "\"${",
      "\"",     "\"\"\"", "'",       "/",    "1",        "2s",    "(",       ")",      "[",       "]",
      "{",      "}",      ":",       ",",    ".",        "=",     "|",       "-",      "\n",      "\r",
      "#",      "\\",     "é",       "\xff", "role ",    "first", "schema ", "?"};
  CHECK(rc::check([&] {
    const auto run = *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(tokens));
    for (auto start = run.begin(); start != run.end(); ++start) {
      std::string text;
      for (auto token = start; token != run.end() && token - start < 12; ++token) text += *token;
      const auto script = parse_text(text);
      if (!script) RC_ASSERT(render(script.error()).find('^') != std::string::npos);
    }
  }));
}

}  // namespace
}  // namespace hag::grammar
