// A function that a model may call: a script's `action`, or a tool of an MCP server.
#pragma once

#include <functional>
#include <hag/error.hpp>
#include <hag/value.hpp>
#include <string>

#include "runtime/core/deadline.hpp"

namespace hag {

struct Tool {
  std::string name;  // As a script calls it: "lookup", or "files.read_file".
  std::string description;
  Value parameters;  // A JSON Schema for the object of arguments.
  // A failure is told to the model; any other error ends the task.
  std::function<Result<Value>(const Value& arguments, const Deadline& deadline)> call;
};

}  // namespace hag
