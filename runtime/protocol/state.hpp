// What is known of a browser context, its tabs and their frames. All of it is under the driver's lock.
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
#include "runtime/protocol/logs.hpp"
#include "runtime/protocol/open_requests.hpp"
#include "runtime/protocol/settings.hpp"
#include "runtime/protocol/socket_log.hpp"

namespace hag::protocol {

// An element, as the browser knows it in every world of its document.
struct Node {
  std::string session;
  int id = 0;
  std::string content_frame;  // For a frame element, the frame inside it.
};

struct FileChooser {
  Node input;
  bool takes_many = false;
};

struct Frame {
  enum class Navigation { none, requested, started };

  std::string parent;
  std::string session;  // The driver's handle on the process that holds its document now.
  std::string url;
  std::string origin;  // Empty if it is that of its parent.
  int document = 0;    // Differs for each document that the tab has had.
  int moves = 0;       // Counts navigations, those within a document too.
  int cancellations = 0;

  Navigation navigation = Navigation::none;
  std::string pending_loader;  // A loader is the id of one navigation.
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

  OpenRequests requests;
  std::optional<FileChooser> file_chooser;  // The latest that was intercepted.
};
using TabPtr = std::shared_ptr<Tab>;

struct Download {
  enum class State { under_way, completed, broken };

  std::string id;
  std::string name;
  State state = State::under_way;
};

// A script's wish for one response.
struct ResponseWatch {
  Text url;
  std::string request;
  Value::Object response;
  bool is_complete = false;
  std::string loss;  // Why it has no body, if it should have one.
  // By request. The browser keeps only the bodies that came over the network.
  std::map<std::string, std::string> stubbed_bodies;
};

struct DialogAnswer {
  bool accept = false;
  std::optional<std::string> text;
  bool is_queued = false;  // It did not say which dialog it is for.
};

struct BrowserContext {
  std::string id;              // Empty for the browser's own context, which several contexts may share.
  std::optional<Error> error;  // Why it could not be made.
  std::vector<std::shared_ptr<Tab>> tabs;  // The open ones, oldest first.
  EmulationState emulation;
  bool hides_new_tabs = false;  // For a tab of the driver's own.
  std::shared_ptr<Tab> hidden_tab;
  bool is_attended = false;  // A person answers its dialogs.

  std::map<int, DialogAnswer> answers;  // By how many dialogs open before theirs.
  std::optional<DialogAnswer> standing_answer;
  std::vector<std::string> dialog_messages;  // Of the latest ones.
  int dialogs = 0;                           // How many have opened.
  std::vector<std::string> notes;            // For the step's thread to pass on.
  std::vector<Download> downloads;
  std::vector<std::shared_ptr<ResponseWatch>> watches;
  std::set<std::string> origins;  // Of every document so far.

  std::function<bool(const std::string& url)> may_load;
  // Stays set once there has been a `may_load`: Chromium 150 loses the requests that are under way when
  // interception ends.
  bool intercepts_documents = false;
  std::optional<std::string> refused_url;

  std::string prelude;                  // JavaScript for the pages' own world.
  std::string init_scripts;             // Statements that run after it, once in each document.
  std::vector<Permission> permissions;  // In the order in which they were set.

  Traffic traffic;
  std::optional<std::string>
      failed_patch;                  // Why a response could not be changed, until a step or a read says so.
  std::optional<SocketLog> sockets;  // Nothing until it is asked for.
  std::shared_ptr<Logs> logs;        // Null until some are asked for.
  std::function<void(std::string jpeg)> on_picture;  // Gets those of a tab that is being filmed.
};
using ContextPtr = std::shared_ptr<BrowserContext>;

}  // namespace hag::protocol
