// Settings that hold in every tab and frame of a context, those that open later too.
#pragma once

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

// What a context's sessions have been told.
struct EmulationState {
  std::map<std::string, Params> commands;  // By method. Under the connection's lock.
  Params identity;                         // The user agent and its client hints.
  std::string languages;
  bool bypasses_caches = false;
};

EmulationState& emulation_of(Context& context);

// Sends the command to each session now and to each later one, in place of any earlier one of that method.
Result<void> tell_every_session(Context& context, const std::string& method, Params params);

// Waits for commands that change settings. A tab that has gone meanwhile is no error.
Result<void> await_settings(Context& context, const Calls& calls);

// Applies the options of the browser and of the page to a new context. With none, it sends nothing.
Result<void> set_up(Context& context);

}  // namespace hag::browser
