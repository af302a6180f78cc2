// Waits for navigations.
#pragma once

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

// Whether the frame, or one that it is in, has a navigation or an unfinished document.
bool is_loading(Context& context, const FrameRef& frame);

// Returns once each such navigation has reached DOMContentLoaded or come to nothing.
Result<void> await_loaded(Context& context, const FrameRef& frame, const Deadline& deadline);

// Ends a step that may have started a navigation: waits for it, and fails if the page could not be had.
// `moves` is the top frame's count from before the step.
Result<void> finish_navigation(Context& context, const FrameRef& frame, int moves, const Deadline& deadline);

// Whether the tab is waiting for data or scripts, or has only just got some.
bool is_fetching(Context& context, const protocol::Tab& tab);

tl::unexpected<Error> did_not_load(const std::string& url, bool has_come, const Deadline& deadline);

// The error for one of Chromium's codes, such as net::ERR_CONNECTION_REFUSED. An HTTP status is none.
Result<void> check_load(const std::string& url, const std::string& code);

}  // namespace hag::browser
