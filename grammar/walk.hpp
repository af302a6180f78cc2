// Visits every statement and expression of a tree, in the order of the text.
#pragma once

#include <functional>

#include "grammar/syntax.hpp"

namespace hag::grammar {

// Each is called before the parts of its node, which are skipped if it gives false. Any may be empty.
struct Visitor {
  std::function<bool(const Statement&)> statement;
  std::function<bool(const Expression&)> expression;
  std::function<bool(const Block&)> block;
};

void walk(const Statement& statement, const Visitor& visitor);
void walk(const Expression& expression, const Visitor& visitor);

}  // namespace hag::grammar
