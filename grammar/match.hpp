// What the rules hand to the tree builder: the tagged stretches of text of one statement.
#pragma once

#include <string>
#include <vector>

#include "grammar/syntax.hpp"

namespace hag::grammar {

// clang-format off
enum class Tag {
  word,  // A name, or a word or symbol that tells one form from another.
  number, duration, text, characters, escape, raw_text, long_text, pattern, constant,
  list, object, variable, call, parenthesized, postfix, field, index,
  selector, role, operators, unary, state, read, javascript, each, every_page, parallel_for, awaited, ai_step,
  named_type, choice_type, list_type, object_type, file_type, type_field, type, scope, options, within,
  block, absent, step, optional_step, expression_statement, let, assignment, if_, for_, while_, break_,
  continue_, return_, retry, try_, catch_, finally, task, session, context, clean_up, test, rows, hook,
  tests_in_order, param, secret, import_, schema, function, action, mcp,
};
// clang-format on

struct Match {
  Tag tag;
  Span span;
  std::vector<Match> parts;
  const StepForm* step = nullptr;
};

// Thrown by the rules and the builder, and caught by parse().
struct SyntaxError {
  std::string message;
  Span span;
  std::vector<std::string> hints;
};

Statement build_statement(const Source& source, const Match& match);

}  // namespace hag::grammar
