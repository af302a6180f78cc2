// What is known of a browser context, its tabs and their frames. All of it is under the connection's lock.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/core/deadline.hpp"
#include "runtime/protocol/cdp/fault.hpp"

namespace hag::cdp {

struct Observer;
struct Traffic;

struct Frame {
  enum class Navigation { none, requested, started };

  std::string parent;
  std::string session;  // That of the process which holds its document now.
  std::string url;
  std::string origin;  // Empty if it is that of its parent.
  int document = 0;    // Differs for each document that the tab has had.
  int moves = 0;       // Counts navigations, those within a document too.
  int cancellations = 0;

  Navigation navigation = Navigation::none;
  std::string pending_loader;
  std::string pending_url;
  std::string load_error;           // Why the latest document's request failed.
  std::deque<std::string> loaders;  // Those of its latest documents.
  bool is_parsing = false;          // Its document has not reached DOMContentLoaded.

  void cancel_navigation() {
    navigation = Navigation::none;
    ++cancellations;
  }
  bool is_ready() const { return navigation == Navigation::none && !is_parsing; }
};

struct Tab {
  std::string id;       // Also that of its top frame. Never changes.
  std::string session;  // Never changes.
  std::map<std::string, Frame> frames;
  int documents = 0;
  bool is_set_up = false;  // A navigation that starts sooner holds the set-up back until it commits.
  bool is_closed = false;
  bool is_crashed = false;

  std::map<std::string, Clock::time_point> requests;  // In flight, of the kinds that change a page.
  Clock::time_point last_response;
  std::optional<Value> file_chooser;  // The parameters of the latest event.
};

struct Download {
  std::string id;
  std::string name;
  std::string state = "inProgress";
};

// A script's wish for one response.
struct ResponseWatch {
  Text url;
  std::string request;
  Value::Object response;
  bool is_complete = false;
};

struct DialogAnswer {
  bool accept = false;
  std::optional<std::string> text;
};

// A browser context.
struct BrowserContext {
  std::string id;              // Empty for the browser's own context, which several profiles may share.
  std::optional<Error> error;  // Why it could not be made.
  std::vector<std::shared_ptr<Tab>> tabs;  // The open ones, oldest first.
  int width = 1280;
  int height = 720;
  double scale = 1;
  bool is_mobile = false;
  std::optional<std::pair<int, int>> screen;  // If it is not just the viewport.
  bool hides_new_tabs = false;                // For a tab of the driver's own.
  std::shared_ptr<Tab> hidden_tab;
  bool is_attended = false;  // A person answers its dialogs.

  std::optional<DialogAnswer> next_answer;
  std::optional<std::string> last_dialog;
  int dialogs = 0;                 // How many have opened.
  std::vector<std::string> notes;  // For the step's thread to pass on.
  std::vector<Download> downloads;
  std::vector<std::shared_ptr<ResponseWatch>> watches;
  std::set<std::string> origins;  // Of every document so far.

  std::function<bool(const std::string& url)> may_load;
  // Stays set once there has been a `may_load`: Chromium 150 loses the requests that are under way when
  // interception ends.
  bool intercepts_documents = false;
  std::optional<std::string> refused_url;

  std::shared_ptr<Traffic> traffic;  // Stubs, headers and credentials; null until there are any.
  std::vector<std::shared_ptr<Observer>> observers;

  // The parameters of a command to the browser, aimed at this context.
  Value::Object within(Value::Object params = {}) const {
    if (!id.empty()) params.emplace_back("browserContextId", id);
    return params;
  }
};

}  // namespace hag::cdp
