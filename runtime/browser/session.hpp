// A context's cookies and local storage as a value, in the form that `save session` writes.
#pragma once

#include "runtime/browser/context.hpp"

namespace hag::browser {

Result<Value> capture_session(Context& context, const Deadline& deadline);

// Adds to what the context has.
Result<void> restore_session(Context& context, const Value& session, const Deadline& deadline);

}  // namespace hag::browser
