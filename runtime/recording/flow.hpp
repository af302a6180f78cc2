// What was done in a browser, as plain data that any writer can print.
#pragma once

#include <hag/step.hpp>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "runtime/recording/term.hpp"

namespace hag::recording {

// A Step whose operands may vary.
struct Act {
  std::string verb;
  std::vector<Term> operands;
  ObjectTerm with;
  std::optional<Duration> within;
};

// Work that is left to a model.
struct AiStep {
  std::string verb;  // "ai", "perform", "extract" or "ask".
  Term instruction;
  bool outputs_answer = false;
};

// A call to a script's action or an MCP server's tool.
struct ToolCall {
  std::string name;  // As a script spells it: "lookup", "files.read_file".
  std::vector<Term> arguments;
};

// Stands for something that could not be converted, and ends the run.
struct Fail {
  std::string message;
};

struct Statement {
  std::variant<std::monostate, Act, AiStep, ToolCall, Fail> form;  // Nothing for a comment alone.
  std::string comment;
};

// Statement may come to hold Flows of its own, for branches and loops.
using Flow = std::vector<Statement>;

// A param or a secret.
struct Input {
  std::string name;
  bool is_secret = false;
  std::optional<std::string> fallback;
};

struct Recording {
  std::string description;
  std::vector<Input> inputs;
  Flow flow;
};

// The step, with its known values turned back into variables as term_of() does. Options stay constant.
Act act_of(const Step& step, const std::vector<Known>& known = {});

std::set<std::string> variables_in(const Flow& flow);

}  // namespace hag::recording
