// Where in a script an error arose, and what a script may do about it.
#pragma once

#include <hag/error.hpp>
#include <hag/page.hpp>
#include <map>
#include <memory>
#include <optional>

#include "interpreter/check/program.hpp"

namespace hag {

namespace interpreter {
// What a statement could see, besides the top level of its file.
struct Scene {
  const Module* module;
  std::map<std::string_view, Value> locals;
};
}  // namespace interpreter

// It points into the program and may hold secrets, so it is dropped from an error that leaves the run.
struct ErrorOrigin {
  const interpreter::Module* module = nullptr;
  grammar::Span span;
  int callers_named = 0;                            // In the error's hints.
  std::shared_ptr<const interpreter::Scene> scene;  // Of the statement, if the host keeps scenes.
  std::shared_ptr<Page> page;                       // That of a `context`, a `session` or a worker.
  std::string context;                              // Empty for the test's own.
  bool is_unset = false;                            // A variable was used before its `let` had run.
};

namespace interpreter {

// An empty one if the error has none.
const ErrorOrigin& origin_of(const Error& error);
// Copies of an error share their origin, so this first gives the error one of its own.
ErrorOrigin& edit_origin(Error& error);

tl::unexpected<Error> error_at(const Module& module, grammar::Span span, Error error);

// Not masked.
Diagnostic diagnostic_of(const Error& error);

// Only these are tried again, caught, or passed to a model.
inline bool is_failure(const Error& error) {
  return error.kind == ErrorKind::failure && error.code != ErrorCode::ends_run;
}

inline bool is_skip(const Error& error) {
  return error.code == ErrorCode::skipped;
}

// The error, with ErrorCode::null_value if a null caused it.
inline Error about_null_if(bool is_null, Error error) {
  if (is_null) error.code = ErrorCode::null_value;
  return error;
}

}  // namespace interpreter
}  // namespace hag
