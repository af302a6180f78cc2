// The tabs of a context.
#pragma once

#include <vector>

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

struct TitledTab {
  TabPtr tab;
  std::string url;
  std::string title;
};

// Oldest first. It asks the browser, not the pages, so a stuck one does not hold it up.
Attempt<std::vector<TitledTab>> titled_tabs(Context& context, const Deadline& deadline);

// A hidden tab is not among the context's, and gets an empty page for every address.
Result<TabPtr> open_tab(Context& context, bool is_hidden, const Deadline& deadline);

Result<void> close_tab(Context& context, const TabPtr& tab, const Deadline& deadline);

// Opens a hidden tab for `job`, and closes it whatever comes of that.
Result<void> in_hidden_tab(Context& context, const Deadline& deadline,
                           const std::function<Result<void>(const TabPtr&)>& job);

}  // namespace hag::browser
