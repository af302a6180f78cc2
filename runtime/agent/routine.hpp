// How to do again, with no model, what a model did and answered. Plain data, which codegen prints.
#pragma once

#include <hag/query.hpp>
#include <hag/step.hpp>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace hag::agent {

// An expression that only reads the page.
struct Reading {
  enum class Kind {
    read,      // `query` of `target`; `argument` names an attribute.
    number,    // In parts[0].
    capture,   // From parts[0], by the pattern `argument`.
    lower,     // parts[0] in lower case.
    joined,    // parts[0] with `argument` for each space.
    matches,   // Whether parts[0] matches the pattern `argument`.
    equals,    // Whether parts[0] is the text `argument`.
    negation,  // Of parts[0].
    either,    // Whether any of the parts holds.
    object,    // The parts are its fields.
    each,      // parts[0] for each visible match of `target`, inside which its locators look.
  };

  Kind kind = Kind::read;
  Query::Kind query = Query::Kind::text;
  std::optional<Locator> target;  // If none: the match of the `each` around it, or the task's scope.
  std::string argument;
  std::vector<Reading> parts;
  std::string field;  // Its name in an object.
};

// A step with lasting locators, and with stand-ins for secrets.
struct PageMove {
  Step step;
  std::vector<Value> fingerprints;  // By operand; not masked.
};

struct ToolMove {
  std::string name;
  Value arguments;
  Value result;
};

// Text on the page that a later step enters.
struct CopyMove {
  std::string text;
  Reading reading;
};

using Move = std::variant<PageMove, ToolMove, CopyMove>;

struct Routine {
  std::vector<Move> moves;
  std::vector<Reading> end_check;  // Conditions.
  std::optional<Reading> answer;   // For `ask`, a condition that shows the answer given.

  std::string steps_obstacle;   // If not empty, why the moves would not do the job again.
  std::string answer_obstacle;  // If not empty, why there is no reading of the answer.

  std::string origin;    // Of the page where the task began, if that was on the web.
  std::string base_url;  // The run's, if it has one.
};

}  // namespace hag::agent
