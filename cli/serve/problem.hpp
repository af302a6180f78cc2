// Errors as the server's clients get them: the `Problem` of openapi.json.
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>

#include "grammar/diagnostic.hpp"

namespace hag::cli::serve {

Value problem_of(const grammar::Diagnostic& diagnostic);
Value problem_of(const Error& error);

// The same, as what ended a job.
Value with_kind(Value problem, ErrorKind kind);
Value limit_problem(std::string message);

}  // namespace hag::cli::serve
