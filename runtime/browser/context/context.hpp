// What the steps of one Page share: its browser context, the current tab, and the state of its input.
#pragma once

#include <hag/page.hpp>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "runtime/browser/context/clipboard_share.hpp"
#include "runtime/browser/context/guard.hpp"
#include "runtime/browser/context/instance.hpp"
#include "runtime/browser/context/prelude.hpp"
#include "runtime/secrets/password_watcher.hpp"

namespace hag::browser {

class ReadAhead;
class StepObserver;

using Params = Value::Object;
using protocol::Calls;
using protocol::Point;
using protocol::Setting;
using protocol::TabCommand;
using protocol::TabPtr;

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
  int document = -1;  // The one that the next two are about.
  protocol::Realm realm;
  std::map<std::string, std::string> child_frames;  // By the reference of their element.

  int confirmed_ref = 1;
  std::string owner_ref;         // Its own element in the parent.
  std::optional<Locator> owner;  // How a script would name that element.
  Value owner_state;             // Whether that element is hidden or disabled.
};

struct Input {
  Point pointer;
  int buttons = 0;    // Held, as MouseEvent.buttons has them.
  int modifiers = 0;  // Held, as a set of bits.
};

struct Watch;

// Used by the step's thread alone; state() is shared with the driver's.
class Context {
 public:
  Context(std::shared_ptr<Instance> instance, protocol::ContextPtr state, PageOptions options);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  Instance& instance() { return *instance_; }
  protocol::Driver& driver() { return instance_->driver(); }
  const protocol::Capabilities& capabilities() const { return instance_->capabilities(); }
  protocol::BrowserContext& state() { return *state_; }
  const protocol::ContextPtr& shared_state() { return state_; }
  const PageOptions& options() const { return options_; }
  // For a page that serves one caller after another.
  PageOptions& options() { return options_; }

  // A usage error that says that `step` needs `feature`, unless the browser `has` it.
  Result<void> require(bool has, std::string_view step, std::string_view feature) const;

  // The latest one chosen that is still open.
  Result<TabPtr> tab();
  void choose(const TabPtr& tab);
  // Asks the browser, since it may have died with the news still on its way.
  Result<void> check_pulse(const Deadline& deadline);
  // A copy of what is known of the frame now.
  Result<protocol::Frame> state_of(const FrameRef& frame);

  // Puts a part of state() into force, and waits for that. A tab that has gone meanwhile is no error.
  Result<void> apply(Setting setting);
  // The same, after a change to state() under the lock.
  Result<void> change(Setting setting, const std::function<void(protocol::BrowserContext&)>& edit);

  // A failure if a response could not be patched. Unless `keeps`, that is told only once.
  Result<void> check_patches(bool keeps = false);

  Deadline deadline(std::optional<Duration> within) const;
  // Masks the event's secrets, and passes on any notes before it.
  void emit(std::optional<StepFinished> event = {});
  Error masked(Error error) const;

  Input input;
  Guard guard;
  Prelude prelude;
  ClipboardShare clipboard;
  PasswordWatcher passwords;
  std::shared_ptr<StepObserver> observer;  // May be null.
  std::map<std::string, World> worlds;     // By frame.
  std::map<int, std::string> ref_owners;   // The frame of each run of references, by its first.
  int next_ref = 1;
  std::map<std::string, Value> sessions;  // Those that `session` has added, by name.
  size_t steps_begun = 0;                 // Of those that may change the page.
  size_t calls = 0;                       // Of the page script.
  size_t disturbances = 0;  // Steps, waits and all else after which a read may have another answer.
  std::weak_ptr<ReadAhead> read_ahead;  // That of the loop that is under way.
  std::optional<FrameRef> last_read;
  bool is_hung = false;             // The last call to the page got no answer.
  bool has_timers_pending = false;  // As the page said in its last answer.
  bool has_run_script = false;      // Since the page was last told of that.
  bool is_queueing_answers =
      false;  // Nothing was done to the page since the last answer to a dialog was set.
  std::vector<std::string> finished_checkpoints;  // Of a program's parallel loops.
  bool bypasses_caches = false;
  bool keeps_bodies = false;
  std::set<std::string> named_hosts;  // Those that a program, and not a model, has opened.
  Watch* watch = nullptr;             // The Page::expect that is under way.

 private:
  std::shared_ptr<Instance> instance_;
  protocol::ContextPtr state_;
  PageOptions options_;
  std::vector<TabPtr> chosen_;
};

}  // namespace hag::browser
