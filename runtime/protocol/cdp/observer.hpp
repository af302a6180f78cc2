// A feature's view of the raw protocol traffic of one context.
#pragma once

#include <functional>

#include "runtime/protocol/cdp/events.hpp"

namespace hag::cdp {

// Both run under the driver's lock, mostly on its thread, so they may send but must not wait. Either may
// be empty. The driver's hidden tabs are left out.
struct Observer {
  // For each tab and each frame in a process of its own: those there already, and new ones before they run.
  // The event's message has only a session.
  std::function<void(const TabEvent&)> on_session;
  // For each event of those sessions, after the driver has seen it.
  std::function<void(const TabEvent&)> on_event;
};

}  // namespace hag::cdp
