// What is done to a context's requests on their way out: stubs, blocks, extra headers and passwords.
#pragma once

#include <hag/page.hpp>

#include "runtime/protocol/cdp/events.hpp"

namespace hag::cdp {

// The requests that the context needs to see, as Fetch.enable takes them. None if it needs none.
Value::List patterns_to_intercept(const BrowserContext& context, bool is_hidden_tab);

// The Fetch domain.
void on_intercepted(const TabEvent& event);

}  // namespace hag::cdp
