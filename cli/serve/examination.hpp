// What a request needs done before it can be answered: checking an order, or converting a recording.
#pragma once

#include <functional>
#include <hag/value.hpp>

#include "stdlib/values/builtin.hpp"

namespace hag::cli::serve {

// A question is {"check": ORDER} or {"convert": CONVERSION}. Its answer is a problem, or else null for a
// check and the code for a conversion.
Value examine(const Value& question, const stdlib::Library& library);

bool is_question(const Value& message);

// Does what examine() does, perhaps in another process.
using Examiner = std::function<Value(const Value& question)>;

}  // namespace hag::cli::serve
