// Changes what runs in a context's documents before their own scripts.
#pragma once

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

// Puts Context::prelude into force for the documents to come.
Result<void> apply_prelude(Context& context);
// The same, and gives its clock to the tabs that are still blank.
Result<void> start_prelude(Context& context);

struct InitScript {
  std::string code;  // The body of a function.
  Value::Object values;
  std::string origin;  // Empty for every document.
};

// A usage error if it does not parse.
Result<void> add_init_script(Context& context, const InitScript& script, const Deadline& deadline);

}  // namespace hag::browser
