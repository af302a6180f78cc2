// Calls a function of runtime/injected/observers.ts with a whole document.
#pragma once

#include <string_view>

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

Result<Value> observe_top(Context& context, std::string_view observer, const Value& argument,
                          const Deadline& deadline);

// With the document inside the frame element that `frame` matches.
Result<Value> observe_inside(Context& context, const Locator& frame, std::string_view observer,
                             const Value& argument, const Deadline& deadline);

}  // namespace hag::browser
