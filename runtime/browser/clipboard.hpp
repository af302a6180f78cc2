// The text on the browser's clipboard. The test's pages learn nothing of these calls, and gain no permission.
#pragma once

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

Result<std::string> read_clipboard(Context& context, const Deadline& deadline);
Result<void> write_clipboard(Context& context, const std::string& text, const Deadline& deadline);

}  // namespace hag::browser
