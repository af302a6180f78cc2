// Following a person who works in a context, for the recorder.
#pragma once

#include "runtime/protocol/monitor.hpp"
#include "runtime/protocol/state.hpp"

namespace hag::protocol {

// What a person does with the browser's own controls, and not in a page.
enum class BrowserAction { new_tab, close_tab, open, reload, back, forward };

// Each is called under the driver's lock, until the driver has disconnected.
struct PersonListener {
  // From runtime/injected/record/main.ts. `document` differs for each document that has had the script.
  std::function<void(const Tab& tab, const std::string& frame, const std::string& document,
                     const Value& message)>
      on_message;
  // `url` is for `open`, and for a `new_tab` that does not start empty.
  std::function<void(const std::string& tab, BrowserAction action, const std::string& url)> on_action;
  // `type` is "alert", "confirm", "prompt" or "beforeunload".
  std::function<void(const std::string& type, bool is_accepted, const std::string& text)> on_dialog_closed;
};

// Every method needs the driver's lock, and none waits: a dialog may be holding the page up.
class Attendance {
 public:
  using OnValue = std::function<void(const Value&)>;

  virtual ~Attendance() = default;

  virtual bool has_tabs() = 0;
  // Among those that are open, from 1. It is 0 for any other.
  virtual int number_of(const std::string& tab) = 0;
  // The tab's next `close_tab` or `back` is the page's doing, and not the person's.
  virtual void blame_page(const std::string& tab, BrowserAction action) = 0;

  // Those that have the recorder's script, whose functions the other methods call.
  virtual std::vector<std::string> frames() = 0;
  virtual Call call(const std::string& frame, const std::string& function, const Value& argument) = 0;
  // In `parent`, with the element that holds `frame`.
  virtual void call_with_owner(const std::string& parent, const std::string& frame,
                               const std::string& function, const OnValue& on_result) = 0;
  // For a function that gives a File: `on_path` gets its path, which no page can know.
  virtual void find_path(const std::string& frame, const std::string& function, const Value& argument,
                         const OnValue& on_path) = 0;
};

}  // namespace hag::protocol
