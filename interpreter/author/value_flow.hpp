// Where the values in a body come from, as far as its text shows.
#pragma once

#include <functional>

#include "grammar/walk.hpp"
#include "interpreter/check/locked_code.hpp"

namespace hag::interpreter {

void walk_body(const LockedCode& code, const grammar::Visitor& visitor);

bool is_fail(const grammar::Statement& statement);
// `page.url`.
bool is_address(const grammar::Expression& expression);

// Whether `test` is true of the expression, or of any inside it.
bool has_part(const grammar::Expression& whole, const std::function<bool(const grammar::Expression&)>& test);

class ValueFlow {
 public:
  explicit ValueFlow(const LockedCode& code);

  // Whether it is the same in every run: it reads no page, clock, tool or variable of the step.
  bool is_constant(const grammar::Expression& expression) const;
  // The texts and numbers of the source that end up in its value as they are. Of a constant, all of them.
  Value::List literals_of(const grammar::Expression& expression) const;
  // Whether `test` is true of the expression, or of any that its variable is given.
  bool may_be(const grammar::Expression& expression,
              const std::function<bool(const grammar::Expression&)>& test) const;

  // Whether it is true of any part of the expression, or of what the variables in it are given.
  bool rests_on(const grammar::Expression& expression,
                const std::function<bool(const grammar::Expression&)>& test) const;

 private:
  using Seen = std::set<std::string>;  // The variables that are being followed, since one may use itself.

  bool is_constant(const grammar::Expression& expression, Seen& seen) const;
  void add_literals(const grammar::Expression& expression, Seen& seen, Value::List& literals) const;
  std::vector<const grammar::Expression*> parts_kept_by(const grammar::Expression& expression,
                                                        Seen& seen) const;

  const LockedCode& code_;
  std::map<std::string, std::vector<const grammar::Expression*>> sources_;  // By variable.
};

}  // namespace hag::interpreter
