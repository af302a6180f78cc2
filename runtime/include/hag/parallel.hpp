// A script's `parallel for`, for programs; see docs/reference/parallel-loops.md.
#pragma once

#include <functional>
#include <hag/error.hpp>
#include <hag/page.hpp>
#include <hag/value.hpp>
#include <optional>
#include <string>

namespace hag::builtins {

// Called on several threads at once, each with a page of its own, which may show that thread's last item.
// With no value, the item adds nothing to the results.
using ItemBody = std::function<Result<std::optional<Value>>(Page& page, const Value& item)>;

// A checkpoint is refused once any of this differs from when its items were done.
struct LoopBasis {
  std::string code;  // Anything that changes with the body, such as a version.
  Value::Object variables;
};

// A list of the items' results, in their order. Each worker's page is signed in and set up as `page` is.
// `options` is an object with those of the script's loop, or null.
Result<Value> parallel_for(Page& page, const Value& items, const Value& options, const ItemBody& body,
                           const LoopBasis& basis = {});

// In a body, `effect` waits until the items before this one are done, and no two run at once. Elsewhere it
// runs now.
void in_turn(std::function<void()> effect);

// For one of several tries in a body: if `action` fails, the rows that it has appended are dropped.
Result<void> as_attempt(const Page::Action& action);

}  // namespace hag::builtins
