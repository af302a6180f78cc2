// What a client asks a job to do, checked before it is queued and read again where it runs.
#pragma once

#include <hag/value.hpp>

#include "interpreter/check/program.hpp"

namespace hag::cli::serve {

// The standard library, in which a function fails if it needs what this process has given up.
stdlib::Library confined_library(const std::vector<std::string>& servers);

// Refuses a script that has an error, or that plainly needs what this process has given up.
tl::expected<interpreter::Program, grammar::Diagnostic> load_submitted(std::string script,
                                                                       const stdlib::Library& library);

// The problem with the body of POST /jobs, or null.
Value find_problem(const Value& order, const stdlib::Library& library);

}  // namespace hag::cli::serve
