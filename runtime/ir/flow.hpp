// What was done in a browser, as plain data that any writer can print.
#pragma once

#include <functional>
#include <hag/step.hpp>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "runtime/ir/ai_verb.hpp"
#include "runtime/ir/term.hpp"

namespace hag::ir {

struct Statement;
using Flow = std::vector<Statement>;

// Other ways to find the element that an operand names.
struct Clues {
  std::vector<Term> fallbacks;  // Locators, the best first.
  Value fingerprint;            // Null if none was taken.
};

// A Step whose operands may vary. As in a script, `expect`, `wait until`, `print`, `output` and `fail` are
// verbs too.
struct Act {
  std::string verb;
  std::vector<Term> operands;
  ObjectTerm with;
  std::optional<Duration> within;
  std::vector<Clues> clues;  // By operand; it may be shorter than they are.
  std::string sentence;      // What the step was for, in the words of whoever recorded it.
  bool may_select = false;   // A `fill` whose element may be a <select>: the recording does not say.
  bool is_optional = false;  // It is skipped if its element does not come. It then has no clues.
};

// Work that is left to a model.
struct AiStep {
  AiVerb verb = AiVerb::ai;
  Term instruction;
  bool outputs_answer = false;
  std::string schema_file;  // For `extract`: the JSON Schema of its answer, if it has one.
};

// Stands for something that could not be converted, and ends the run.
struct Fail {
  std::string message;
};

// `let name = value`, or `name = value`. With no name, the value is a call or `js` that stands alone.
struct Let {
  std::string name;
  Term value;
  bool declares = true;
  std::optional<Duration> within;
};

struct If {
  struct Branch {
    std::optional<Term> condition;  // None for `else`.
    Flow flow;
  };
  std::vector<Branch> branches;
};

// A statement with a head and one block.
struct Block {
  enum class Kind {
    while_loop,  // while HEAD
    for_loop,    // for NAME in HEAD
    retry,       // retry HEAD
    task,        // task HEAD
    test,        // test HEAD
    session,     // session HEAD
    context,     // context HEAD
    clean_up,    // clean up
    download,    // [let NAME =] download
    response,    // [let NAME =] response HEAD
    after_each,  // At the end of a test's flow. Only a script has it, and no file.
    after_all,   // At the top level. Likewise.
  };

  Kind kind = Kind::task;
  std::string name;
  Term head;
  Flow flow;
  ObjectTerm settings;  // Of a script's test: its `rows`, whose item is NAME, its `retries` and its `within`.
};

// It has a handler or `finally`, and not both.
struct Try {
  Flow flow;
  std::string error;  // The name after `catch`, if any.
  Flow handler;
  std::optional<Flow> finally;
};

struct Jump {
  std::string word;  // "break", "continue" or "return".
  Term value;        // What is returned; null for nothing.
};

struct Function {
  std::string name;
  std::vector<std::string> parameters;
  Flow flow;
};

struct Statement {
  // Nothing for a comment alone.
  std::variant<std::monostate, Act, AiStep, CallTerm, Fail, Let, If, Block, Try, Jump, Function> form;
  std::string comment;
  std::string origin;  // Where it was in the recording, for messages: "step 4". May be empty.

  template <class Form>
  const Form* as() const {
    return std::get_if<Form>(&form);
  }
};

// A param or a secret.
struct Input {
  std::string name;
  bool is_secret = false;
  std::optional<Term> fallback;
  std::string origin;  // As in a Statement.
};

struct Recording {
  std::string description;
  std::vector<Input> inputs;
  Flow flow;
  bool has_tests_in_order = false;
};

// The word that starts such a block in a script.
std::string_view name_of(Block::Kind kind);

// What a script writes before the instruction: `ask`, or `extract file "order.json"`.
std::string opening_of(const AiStep& step);
// The reverse. The step has no instruction yet.
std::optional<AiStep> ai_step_opening_with(std::string_view opening);

// The step, with its known values turned back into variables as term_of() does. Options stay constant.
Act act_of(const Step& step, const std::vector<Known>& known = {});

// Calls `visit` for each block directly inside the statement.
void for_each_flow(Statement& statement, const std::function<void(Flow&)>& visit);
void for_each_flow(const Statement& statement, const std::function<void(const Flow&)>& visit);

// Calls `visit` for each of the statement's own terms, fallbacks included, but not for those of its blocks.
void for_each_term(Statement& statement, const std::function<void(Term&)>& visit);
void for_each_term(const Statement& statement, const std::function<void(const Term&)>& visit);

// Whether `holds` is true of any statement, in blocks too.
bool any_statement(const Flow& flow, const std::function<bool(const Statement&)>& holds);
// The same for any term, or part of one.
bool any_term(const Flow& flow, const std::function<bool(const Term&)>& holds);

// The variables that are read anywhere in it.
std::set<std::string> variables_in(const Flow& flow);

}  // namespace hag::ir
