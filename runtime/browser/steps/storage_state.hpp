// A context's cookies and storage, in the form of Playwright's storage state.
#pragma once

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

// Version 2 adds `indexedDB` to an origin.
inline constexpr int session_version = 2;

// Session storage is that of the open tabs' pages.
Result<Value> capture_session(Context& context, const Deadline& deadline);

// What a captured session lacks, if anything. A sign-in may depend on it.
std::optional<std::string> loss_in(const Value& session);

// Session storage goes to the current tab.
Result<void> restore_session(Context& context, const Value& session, const Deadline& deadline);

}  // namespace hag::browser
