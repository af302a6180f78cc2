// What the steps of one Page share: its browser context, the current tab, and the state of its input.
#pragma once

#include <hag/page.hpp>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "runtime/browser/context/guard.hpp"
#include "runtime/browser/context/instance.hpp"

namespace hag::browser {

class StepObserver;

using cdp::Attempt;
using cdp::Params;
using Calls = std::vector<cdp::Connection::Call>;
using Cause = cdp::Fault::Cause;
using TabPtr = std::shared_ptr<cdp::Tab>;

struct EmulationState;
struct Logs;

struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
};

struct FrameRef {
  TabPtr tab;
  std::string id;

  bool is_top() const { return id == tab->id; }
  bool operator==(const FrameRef&) const = default;
};

inline FrameRef top_of(const TabPtr& tab) {
  return {tab, tab->id};
}

// The page script's side of one frame.
struct World {
  int document = -1;  // The one that the next three are about.
  std::string session;
  int context_id = 0;
  std::map<std::string, std::string> child_frames;  // By the reference of their element.

  int confirmed_ref = 1;
  std::string owner_ref;         // Its own element in the parent.
  std::optional<Locator> owner;  // How a script would name that element.
  Value owner_state;             // Whether that element is hidden or disabled.
};

struct Input {
  Point pointer;
  int buttons = 0;    // Held, as the protocol's mask.
  int modifiers = 0;  // Likewise.
};

struct Watch;

// Used by the step's thread alone; profile() is shared with the connection's.
class Context {
 public:
  Context(std::shared_ptr<Instance> instance, std::shared_ptr<cdp::BrowserContext> profile,
          PageOptions options);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  Instance& instance() { return *instance_; }
  cdp::Connection& connection() { return instance_->connection(); }
  cdp::BrowserContext& profile() { return *profile_; }
  const std::shared_ptr<cdp::BrowserContext>& shared_profile() { return profile_; }
  const PageOptions& options() const { return options_; }
  // For a page that serves one caller after another.
  PageOptions& options() { return options_; }

  // The latest one chosen that is still open.
  Result<TabPtr> tab();
  void choose(const TabPtr& tab);
  // Asks the browser, since it may have died with the news still on its way.
  Attempt<void> check_pulse(const Deadline& deadline);
  // A copy of what is known of the frame now.
  Attempt<cdp::Frame> state_of(const FrameRef& frame);

  Deadline deadline(std::optional<Duration> within) const;
  // Masks the event's secrets, and passes on any notes before it.
  void emit(std::optional<StepFinished> event = {});
  Error masked(Error error) const;

  Input input;
  Guard guard;
  std::shared_ptr<StepObserver> observer;  // May be null.
  std::map<std::string, World> worlds;     // By frame.
  std::map<int, std::string> ref_owners;   // The frame of each run of references, by its first.
  int next_ref = 1;
  std::optional<FrameRef> last_read;
  bool is_hung = false;                      // The last call to the page got no answer.
  std::shared_ptr<Logs> logs;                // Null until some are asked for.
  std::shared_ptr<EmulationState> emulated;  // Null until something is emulated.
  std::set<std::string> named_hosts;         // Those that a program, and not a model, has opened.
  Watch* watch = nullptr;                    // The Page::expect that is under way.

 private:
  std::shared_ptr<Instance> instance_;
  std::shared_ptr<cdp::BrowserContext> profile_;
  PageOptions options_;
  std::vector<TabPtr> chosen_;
};

}  // namespace hag::browser
