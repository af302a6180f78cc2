// Ways to look at a page that the interpreter and the agent need, and the public API does not promise.
#pragma once

#include <hag/page.hpp>
#include <optional>
#include <string>

#include "runtime/core/deadline.hpp"

namespace hag::browser {

// Returns when the page has changed since the last read, after 100 ms, or at the deadline.
// Running out of time is not an error.
Result<void> wait_for_change(Page& page, const Deadline& deadline);

// Of the Page::expect that is under way, if one is.
std::optional<Duration> time_left_in_check(Page& page);

// Returns once the current tab has loaded, and its frames have been quiet for a moment, or at the deadline.
// Running out of time is not an error.
Result<void> wait_until_settled(Page& page, const Deadline& deadline);

// Equal for two calls only if the tab, its documents, their content and their form values are the same.
Result<std::string> page_version(Page& page, const Deadline& deadline);

// Calls a function of runtime/injected/observers.ts with the one match of `target`, in whichever frame that
// is, or with the top document if there is no target.
Result<Value> observe(Page& page, const std::optional<Locator>& target, std::string_view observer,
                      const Value& argument, const Deadline& deadline);

// The same, with the document inside the frame element that `frame` matches.
Result<Value> observe_frame(Page& page, const Locator& frame, std::string_view observer,
                            const Value& argument, const Deadline& deadline);

// The query's target, if the answer may be what it is because nothing matched.
std::optional<Locator> missed_by(const Query& query, const Result<Value>& answer);
// Adds to the failure of a check what a step would say of a target that it cannot find, such as the nearest
// match.
void explain_miss(Page& page, const Locator& target, Error& error);

// The viewport as a PNG file's bytes.
Result<std::string> capture_viewport(Page& page, const Deadline& deadline);

using TabSummary = hag::Tab;

// In the order that `switch tab` counts them.
Result<std::vector<TabSummary>> list_tabs(Page& page, const Deadline& deadline);

}  // namespace hag::browser
