// Starts init scripts in a document that keeps the window of a blank one, where the browser would not.
// runtime/injected/init-scripts.ts is the other half.
#pragma once

#include <map>
#include <set>

#include "runtime/protocol/cdp/connection.hpp"

namespace hag::cdp {

// The debugger stops before each script for as long as a window waits for its document. At other times it
// ignores the page's scripts, so their `debugger` statements do nothing. Every method needs the driver's
// lock.
class InitScripts {
 public:
  explicit InitScripts(Connection& connection) : connection_(connection) {}

  // What each new document is to run, given the scripts as statements.
  static std::string source_for(const std::string& scripts);

  // Before the session gets that source.
  void enable(const std::string& session);
  // After it, and before the popup is let run.
  void await_popup(const std::string& session);
  void on_paused(const Message& paused);
  void forget(const std::string& session) { sessions_.erase(session); }

 private:
  struct Waits {
    std::set<std::string> starters;  // The page's function for each window that waits, by its handle.
    int unanswered = 0;              // Requests for such a handle.
    bool is_armed = false;
  };

  void await(const std::string& session, std::string_view method, Params params);
  void try_start(const std::string& session, const std::string& starter);
  void disarm_if_idle(const std::string& session);

  Connection& connection_;
  std::map<std::string, Waits> sessions_;
};

}  // namespace hag::cdp
