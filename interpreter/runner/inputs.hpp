// Gives a script's params and secrets their values.
#pragma once

#include <map>
#include <string>

#include "interpreter/eval/evaluator.hpp"

namespace hag::interpreter {

// What the user gave by name. The environment's HAG_PARAM_… and HAG_SECRET_… come after these.
struct Inputs {
  std::map<std::string, std::string> params;
  std::map<std::string, std::string> secrets;
  // The settings' secrets, which come after the environment's. A model can use these undeclared.
  std::map<std::string, std::string> inventory;
  std::map<std::string, Value> params_in_settings;  // These too come after the environment's.
};

// What the command line or the environment gives for a param.
std::optional<std::string> given_param(const Inputs& inputs, const std::string& name);

// The inventory with the values that are in force. Items that have none are left out.
std::map<std::string, std::string> inventory_of(const Inputs& inputs);

// A param takes the type of its default.
Result<Value> typed_like(const Value& fallback, const std::string& name, const std::string& text);

// The variables that the program starts with, or an error for each value that is missing or does not fit.
// They are added to `known`, which defaults may use.
tl::expected<Globals, Diagnostics> bind_inputs(const Program& program, const Inputs& inputs, const Host& host,
                                               Globals known = {});

std::vector<std::string> param_names(const Program& program);

}  // namespace hag::interpreter
