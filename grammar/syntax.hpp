// The syntax tree. It keeps parentheses, spans and comments, so that a script can be printed from it.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "grammar/memo.hpp"
#include "grammar/source.hpp"
#include "grammar/vocabulary.hpp"

namespace hag::grammar {

struct Expression;
struct Statement;
struct Type;

// Null only where a comment says that the part is optional.
using Child = std::unique_ptr<Expression>;

struct Name {
  std::string text;
  Span span;
  Symbol symbol;
};

struct Block {
  std::vector<Statement> statements;
  Span span;  // With its braces.
};

// Types

struct TypeField {
  Name name;
  bool optional = false;
  std::unique_ptr<Type> type;
  std::string description;
  Child fallback;  // Optional. The default of a parameter of an `fn`.
};

struct Type {
  enum class Kind { named, choice, list, object, file };

  Kind kind = Kind::named;
  Span span;
  std::string name;  // `string` and its like, a schema's name, or a file's path.
  std::vector<std::string> choices;
  std::unique_ptr<Type> item;  // Of a list.
  std::vector<TypeField> fields;
};

// Expressions

struct NullLiteral {};

struct BooleanLiteral {
  bool value;
};

struct NumberLiteral {
  double value;
  std::string long_digits;  // Those of a whole number that `value` may have rounded.
};

struct DurationLiteral {
  std::chrono::milliseconds value;
};

struct TextLiteral {
  std::string value;
};

// Text with ${…} in it. `texts` has one more item than `values`, and they alternate.
struct Interpolation {
  std::vector<std::string> texts;
  std::vector<Child> values;
};

struct PatternLiteral {
  std::string source;
  std::string flags;
};

struct ListLiteral {
  std::vector<Child> items;
};

struct ObjectLiteral {
  struct Field {
    Name name;
    Child value;
  };
  std::vector<Field> fields;
};

struct Variable {
  std::string name;
  Symbol symbol;
};

struct FieldAccess {
  Child object;
  Name field;
};

struct IndexAccess {
  Child object;
  Child index;
};

struct Call {
  Name function;  // With a dot in it for a server's tool.
  std::vector<Child> arguments;
};

struct Parenthesized {
  Child inner;
};

// `A not contains B` is the `not` of `A contains B`, with the same span.
struct Unary {
  enum class Operator { negate, logical_not };
  Operator op;
  Child operand;
};

enum class Operator {
  logical_or,
  logical_and,
  equal,
  not_equal,
  less,
  less_or_equal,
  greater,
  greater_or_equal,
  contains,
  matches,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  either,
  inside,
  containing,
  nth,
  having,
  not_containing,
  not_having,
  being,  // Its right side is the state, as a TextLiteral.
  not_being,
};

std::string_view spelling(Operator op);

// Whether it filters a locator's matches by a part of their text.
inline bool goes_by_text(Operator op) {
  return op == Operator::containing || op == Operator::not_containing;
}

struct Binary {
  Operator op;
  Child left;
  Child right;
};

// `L first` or `L last`.
struct EndOf {
  Child locator;
  bool is_last;
};

// `css T`, `role button [T]` or `button "Save"`.
struct Selector {
  enum class By { css, xpath, text, label, placeholder, alt, testid, column, title, role };
  By by;
  Name role;
  Child operand;  // Optional for a role.
};

// `L is [not] STATE`
struct StateTest {
  enum class State {
    visible,
    hidden,
    enabled,
    disabled,
    checked,
    focused,
    present,
    selected,
    expanded,
    pressed,
    in_viewport
  };
  Child locator;
  State state;
  bool negated;
};

struct Read {
  enum class What { text, value, html, count, attr, all };
  What what;
  Child attribute;  // Only for `attr`.
  Child locator;
};

struct JavaScript {
  Child code;
  Child bindings;  // Optional.
};

struct Each {
  Child locator;
  ObjectLiteral fields;
};

// `LIST where CONDITION` or `LIST map VALUE`.
struct ListOperation {
  bool filters;
  Child items;
  Child rule;  // Evaluated for each item, which it knows as `it`.

  std::string_view word() const { return filters ? "where" : "map"; }
};

// `every page of L by L`, which only `for` and `map` can go through.
struct EveryPage {
  Child items;
  Child control;
  Child options;  // Optional.
};

// `parallel for NAME in LIST {…}`, whose value is the list of what its items return.
struct ParallelFor {
  Name name;
  Child items;
  Child options;  // Optional.
  Block block;
};

// `download {…}` or `response T {…}`.
struct Awaited {
  Child url;  // Only for a response.
  Block block;
};

struct AiStep {
  enum class Verb { ai, perform, extract, ask };
  Verb verb;
  // All of these are optional, though only `extract` can lack an instruction.
  Child instruction;
  std::unique_ptr<Type> type;
  Child scope;
  Child options;
  Child within;  // A time limit written before the body.
  std::unique_ptr<Block> body;
  Span head;  // All but the body.
};

std::string_view spelling(AiStep::Verb verb);

struct Expression {
  Span span;
  std::variant<NullLiteral, BooleanLiteral, NumberLiteral, DurationLiteral, TextLiteral, Interpolation,
               PatternLiteral, ListLiteral, ObjectLiteral, Variable, FieldAccess, IndexAccess, Call,
               Parenthesized, Unary, Binary, EndOf, Selector, StateTest, Read, JavaScript, Each,
               ListOperation, EveryPage, ParallelFor, Awaited, AiStep>
      form;
  Memo memo;  // A literal's value, or what a call calls.

  template <class Form>
  const Form* as() const {
    return std::get_if<Form>(&form);
  }
};

// Null unless the expression is `every page …`, in parentheses or not.
inline const EveryPage* pages_in(const Expression& expression) {
  const auto* group = expression.as<Parenthesized>();
  return group != nullptr ? pages_in(*group->inner) : expression.as<EveryPage>();
}

// Statements

struct StepStatement {
  const StepForm* step;
  std::vector<Child> operands;  // One for each slot; null where it is left out.
  Child options;                // Optional.
  bool is_optional = false;     // Whether it is skipped if its element does not come.
};

struct ExpressionStatement {
  Child expression;
};

struct Let {
  Name name;
  Child value;
};

struct Assignment {
  Name name;
  Child value;
  Child part;  // Optional. The field or item of the variable that is to change, such as `rows[0].price`.
};

struct If {
  struct Branch {
    Child condition;  // Null for `else`.
    Block block;
  };
  std::vector<Branch> branches;
};

struct For {
  Name name;
  Child items;
  Block block;
};

struct While {
  Child condition;
  Block block;
};

struct Break {};

struct Continue {};

struct Return {
  Child value;  // Optional.
};

struct Retry {
  Child attempts;
  Block block;
};

// It has a `catch`, a `finally` or both.
struct Try {
  Block block;
  Name error;  // Empty if `catch` names none.
  Block handler;
  bool catches = false;
  std::unique_ptr<Block> finally;  // Optional.
};

struct Task {
  Child name;
  Block block;
};

// The block signs in, once in a run for each name.
struct Session {
  Child name;
  Block block;
};

// The block runs in the test's browser context of that name.
struct Context {
  Child name;
  Block block;
};

// The block runs when the test ends.
struct CleanUp {
  Block block;
};

// Declarations, which are the statements that may stand only at the top level

struct Test {
  Child name;
  Block block;
  // These are optional.
  Name row;
  Child rows;
  Child options;
  Child within;
};

struct Hook {
  enum class When { before_each, after_each, after_all };
  When when;
  Block block;
};

struct TestsInOrder {};

struct Param {
  Name name;
  Child fallback;  // Optional.
};

struct Secret {
  Name name;
};

struct Import {
  Name path;
};

struct Schema {
  Name name;
  std::unique_ptr<Type> type;
};

// An `fn`, or an `action`, whose parameters have types.
struct Function {
  Name name;
  std::vector<TypeField> parameters;
  bool is_action = false;
  std::string description;
  Block block;
};

struct McpServer {
  Name name;
  Child settings;
};

struct Statement {
  Span span;
  std::variant<StepStatement, ExpressionStatement, Let, Assignment, If, For, While, Break, Continue, Return,
               Retry, Try, Task, Session, Context, CleanUp, Test, Hook, TestsInOrder, Param, Secret, Import,
               Schema, Function, McpServer>
      form;
  Child within;  // Optional.

  template <class Form>
  const Form* as() const {
    return std::get_if<Form>(&form);
  }
};

struct Script {
  std::shared_ptr<const Source> source;
  std::vector<Statement> statements;
  std::vector<Span> comments;  // In order, each from its # to the end of its line.
};

}  // namespace hag::grammar
