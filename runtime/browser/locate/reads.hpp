// Answers queries.
#pragma once

#include <hag/query.hpp>

#include "runtime/browser/locate/search.hpp"

namespace hag::browser {

Result<Value> answer(Context& context, const Query& query);

// Makes each of the reads in each of the items, of which `first` is the first, and never waits. The value has
// a list of answers for each read, which ends where `allowed` ran out. It is null if the page is not at rest.
Result<Found> read_items(Context& context, const Locator& first, Value::List items,
                         const std::vector<const Query*>& reads, Duration allowed, const Deadline& deadline);
// Whether one of those answers says that the read must be made by itself, which may wait or fail.
bool is_declined(const Value& answer);
Value value_of_answer(const Context& context, const Query& query, const Value& answer);

// Runs the query's JavaScript as the page's own.
Result<Value> evaluate(Context& context, const Query& query, const Deadline& deadline);
// A property of the element with that reference, as the page's own scripts see it. Nothing if it has none.
Result<std::optional<Value>> property_of(Context& context, const FrameRef& frame,
                                         const std::string& reference, const std::string& name,
                                         const Deadline& deadline);

}  // namespace hag::browser
