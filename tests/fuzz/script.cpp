// Any text gives an error that is safe to show, or a tree whose spans lie in it and whose layout is stable.
#include "grammar/format.hpp"
#include "grammar/parse.hpp"
#include "grammar/walk.hpp"
#include "tests/fuzz/targets.hpp"

namespace hag::fuzz {

bool try_script(std::string_view input) {
  const auto is_inside = [&](grammar::Span span) {
    require(span.begin <= span.end && span.end <= input.size(), "a span lies in the text", input);
    return true;
  };
  const auto script = grammar::parse(std::make_shared<const grammar::Source>("input", std::string(input)));
  if (!script) {
    is_inside(script.error().span);
    const std::string shown = grammar::render(script.error());
    require(grammar::printable(shown) == shown, "an error cannot command a terminal", shown);
    return true;
  }
  const grammar::Visitor visitor{[&](const grammar::Statement& part) { return is_inside(part.span); },
                                 [&](const grammar::Expression& part) { return is_inside(part.span); }};
  for (const grammar::Statement& statement : script->statements) grammar::walk(statement, visitor);

  const auto formatted =
      grammar::parse(std::make_shared<const grammar::Source>("output", grammar::format(*script)));
  require(formatted.has_value(), "a formatted script parses",
          formatted ? "" : grammar::render(formatted.error()));
  require(formatted->comments.size() == script->comments.size(), "formatting keeps the comments", input);
  require(grammar::format(*formatted) == formatted->source->text(), "a second formatting changes nothing",
          input);
  return true;
}

}  // namespace hag::fuzz
