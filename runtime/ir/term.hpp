// Expressions as plain data: values with variables, reads and operators in them.
#pragma once

#include <functional>
#include <hag/query.hpp>
#include <hag/value.hpp>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace hag::ir {

struct Term;
struct Field;

struct Variable {
  std::string name;
};

// Text with variables, or other terms, in it. No two constant pieces are neighbours.
struct Interpolation {
  std::vector<std::variant<std::string, Variable, Term>> pieces;
};

// A Locator::Node whose text may vary. For `nth`, a text is the index, if that varies. Kind::element stands
// for the locator that its text gives, such as a loop's variable.
struct LocatorTerm {
  Locator::Kind kind = Locator::Kind::css;
  std::string role;  // Or the state, for `being`.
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

// A Query whose parts may vary. `L is hidden` and `L is disabled` are `not` of a read. A box, a style and a
// property are read by calls.
struct Read {
  Query::Kind kind = Query::Kind::text;
  std::vector<Term> target;    // One or none.
  std::vector<Term> argument;  // One or none: the attribute's name, or the JavaScript.
  ObjectTerm bindings;
};

// An operator, as a script spells it. "not" and "-" take one operand; "-" and the others take two: or and
// == != < <= > >= contains matches + * / %. "[]" takes an item or a field; "each" a locator and an object;
// "present" a locator alone, for `L is present`. "where" and "map" take a list, and a term that knows each
// item as `it`. "every page" takes the items, the control and perhaps options, and only `for` or "map" can
// take it.
struct Operation {
  std::string op;
  std::vector<Term> operands;
};

// A call to a built-in function, a script's function or action, or an MCP server's tool.
struct CallTerm {
  std::string name;  // As a script spells it: "len", "files.read_file".
  std::vector<Term> arguments;
};

// A Value here is never a locator, a list or an object: term_of() takes those apart.
struct Term {
  std::variant<Value, Variable, Interpolation, LocatorTerm, ListTerm, ObjectTerm, Read, Operation, CallTerm>
      form;

  template <class Form>
  const Form* as() const {
    return std::get_if<Form>(&form);
  }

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

// The terms, one after another, as text: a constant if they all are text, else an Interpolation.
Term joined_text(std::vector<Term> terms);
// The reverse: an Interpolation's pieces, or else the term alone.
std::vector<Term> pieces_of(const Term& term);

// Whether `holds` is true of the term, or of one anywhere inside it.
bool has_part(const Term& term, const std::function<bool(const Term&)>& holds);

// Null unless the term is an operation with that operator.
const Operation* operation_in(const Term& term, std::string_view op);

// Whether a script writes it after `is`.
bool is_state(Query::Kind kind);

// As a script spells it, and "attribute" and "script".
std::string_view name_of(Query::Kind kind);

// The value of a term that has only constants, locators, lists and objects in it.
std::optional<Value> constant_of(const Term& term);

// Calls `visit` for each term directly inside this one. A Variable in an Interpolation is not a term.
void for_each_child(Term& term, const std::function<void(Term&)>& visit);
void for_each_child(const Term& term, const std::function<void(const Term&)>& visit);

}  // namespace hag::ir
