// Values with variables in them.
#pragma once

#include <hag/value.hpp>
#include <string>
#include <variant>
#include <vector>

namespace hag::recording {

struct Term;
struct Field;

struct Variable {
  std::string name;
};

// Text with variables in it. No two constant pieces are neighbours.
struct Interpolation {
  std::vector<std::variant<std::string, Variable>> pieces;
};

// A Locator::Node whose text may vary.
struct LocatorTerm {
  Locator::Kind kind = Locator::Kind::css;
  std::string role;
  int index = 0;
  std::vector<Term> text;  // One or none.
  std::vector<LocatorTerm> parts;
};

struct ListTerm {
  std::vector<Term> items;
};

struct ObjectTerm {
  std::vector<Field> fields;
};

// A Value here is never a locator, a list or an object: term_of() takes those apart.
struct Term {
  std::variant<Value, Variable, Interpolation, LocatorTerm, ListTerm, ObjectTerm> form;

  bool is_null() const {
    const auto* value = std::get_if<Value>(&form);
    return value != nullptr && value->is_null();
  }
};

struct Field {
  std::string name;
  Term value;
};

// A variable, and a value that it is known to have had.
struct Known {
  std::string name;
  Value value;
  bool is_secret = false;
};

// `value`, with a variable wherever it is or holds a known value. Within text the longest value wins, and
// only as whole words, so "Ada" is not found in "Adam"; a secret too long to be there by chance is found
// anywhere. CSS and XPath are left alone, since a value put into them would be read as syntax.
Term term_of(const Value& value, const std::vector<Known>& known = {});

}  // namespace hag::recording
