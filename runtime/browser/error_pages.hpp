// Fails a step that loads an error page or a sign-in page, which a long job would take for its data.
#pragma once

#include <functional>

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

// True on the threads of a parallel loop.
bool& refuses_error_pages();

Result<void> unless_error_page(Page& page, const Step& step, const std::function<Result<void>()>& run);

}  // namespace hag::browser
