// A context's cookies, in the form that Playwright's storage state has them.
#pragma once

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

Result<Value::List> read_cookies(Context& context, const Deadline& deadline);

// Those of that name, or all.
Result<void> clear_cookies(Context& context, const std::optional<std::string>& name,
                           const Deadline& deadline);

}  // namespace hag::browser
