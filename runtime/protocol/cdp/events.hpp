// Keeps the state of a tab up to date from the events of one of its sessions.
#pragma once

#include "runtime/protocol/cdp/connection.hpp"
#include "runtime/protocol/state.hpp"

namespace hag::cdp {

struct TabEvent {
  Connection& connection;
  BrowserContext& context;
  Tab& tab;
  const Message& message;
  bool is_from_service_worker = false;
  ContextPtr
      shared_context;  // For a reply that may come after the context has closed. Only real events have it.
};

// The Page domain: frames, navigations, dialogs and file choosers.
void on_page_event(const TabEvent& event);

// Catches up with documents that came before their events were switched on, as a popup's first may.
void adopt_frame_tree(const TabEvent& event, const Value& tree);

// The Network and Fetch domains.
void on_network_event(const TabEvent& event);

// The bytes in a reply to Network.getResponseBody.
std::string body_in(const Value& reply);

// Asks for the body of the event's request. `on_body` gets nothing if the browser no longer has it.
void fetch_body(const TabEvent& event, const std::function<void(std::optional<std::string>)>& on_body);

// Adds to the context's logs, if it keeps any.
void log_event(const TabEvent& event);

}  // namespace hag::cdp
