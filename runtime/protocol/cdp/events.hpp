// Keeps the state of a tab up to date from the events of one of its sessions.
#pragma once

#include "runtime/protocol/cdp/connection.hpp"
#include "runtime/protocol/cdp/state.hpp"

namespace hag::cdp {

struct TabEvent {
  Connection& connection;
  BrowserContext& profile;
  Tab& tab;
  const Message& message;
};

// The Page domain: frames, navigations, dialogs and file choosers.
void on_page_event(const TabEvent& event);

// Catches up with documents that came before their events were switched on, as a popup's first may.
void adopt_frame_tree(const TabEvent& event, const Value& tree);

// The Network and Fetch domains.
void on_network_event(const TabEvent& event);

}  // namespace hag::cdp
