// The little of JavaScript and Python that a recorded test is made of, as one kind of tree.
#pragma once

#include <hag/value.hpp>

#include "codegen/import/playwright/tokens.hpp"

namespace hag::codegen::playwright {

struct Node {
  enum class Kind {
    unknown,  // Anything else. `name` is its first word.
    comment,  // `name` is its text.
    name,
    constant,  // `value`
    joined,    // Its parts as one text.
    fallback,  // parts[0] ?? parts[1]
    list,
    object,  // `names` has one for each part. Python's keywords make one too.
    member,  // parts[0].name
    call,    // parts[0](parts[1], …)
    awaited,
    function,  // `names` are its parameters, and the parts its statements.
    binding,   // `name` = parts[0], or [`names`] = parts[0]
    assignment,
    with,  // with parts[0] as `name`: parts[1], …
    returned,
    group,  // A Python class, or what runs as the main program.
  };

  Kind kind = Kind::unknown;
  std::string name;
  std::vector<Node> parts;
  std::vector<std::string> names;
  Value value;
  std::string decorator;  // Of a function in Python, without its texts: "pytest.fixture(autouse=True)".
  int line = 0;
};

// Imports and types are left out.
std::vector<Node> statements_of(const std::vector<Token>& tokens, Language language);

// For messages: the names in it and no text, which may be a password. As in `page.route(…)`.
std::string outline_of(const Node& node);

}  // namespace hag::codegen::playwright
