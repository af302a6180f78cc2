// Keeps a `session` from turning the open page of one user into another's.
#pragma once

#include <hag/page.hpp>
#include <map>

namespace hag::browser {

// In Context::ref_owners, in place of a frame.
inline constexpr const char* another_context = "another context";

// Call it before a session is added. If that takes the place of another, the log says so, and several open
// tabs are an error. The name of the other then stays in Context::sessions, with null, while its page is
// shown.
Result<void> make_way_for_session(Context& context, const std::string& name, const Value& session);

// As Context::sessions.
using SignedIn = std::map<std::string, Value>;

// Those of the sessions that the context once had whose place another has taken.
SignedIn replaced_among(const Context& context, SignedIn earlier);

// Refuses to act on such a page, or to leave it open behind a new tab.
Result<void> check_user(Context& context, const Step& step);

}  // namespace hag::browser
