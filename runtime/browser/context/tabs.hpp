// The tabs of a context.
#pragma once

#include <vector>

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

Result<void> close_tab(Context& context, const TabPtr& tab, const Deadline& deadline);

// Opens a hidden tab for `job`, and closes it whatever comes of that.
Result<void> in_hidden_tab(Context& context, const Deadline& deadline,
                           const std::function<Result<void>(const TabPtr&)>& job);

}  // namespace hag::browser
