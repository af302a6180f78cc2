// Answers queries.
#pragma once

#include <hag/query.hpp>

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

Result<Value> answer(Context& context, const Query& query);

// Runs the query's JavaScript as the page's own.
Result<Value> evaluate(Context& context, const Query& query, const Deadline& deadline);

}  // namespace hag::browser
