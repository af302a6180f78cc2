// Looks for one locator on behalf of one step or read, until it succeeds or its time is up.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runtime/browser/context/effects.hpp"
#include "runtime/browser/context/script.hpp"
#include "runtime/browser/context/step_run.hpp"

namespace hag::browser {

// The part of a locator that lies in one frame.
struct Local {
  FrameRef frame;
  std::optional<Locator> locator;  // If absent, the frame's document.
};

struct Found {
  FrameRef frame;
  Value value;
};

// Whether the page was not ready for a call, or went away under it.
bool may_pass(const Error& error);

// Repeats `attempt` for as long as its error may pass.
// The last attempt starts after the deadline, and is the one for which the page explains itself.
Result<void> keep_trying(const Deadline& deadline, const std::function<Result<void>()>& attempt);

// Calls an operation of the page script in the current tab's top frame, once that has loaded.
Result<Found> call_top(Context& context, std::string_view operation, const Params& arguments,
                       const Deadline& deadline);

class Search {
 public:
  Search(Context& context, Locator locator, std::string verb, Deadline deadline, HealRequest* heal = nullptr);
  // For one of a step's operands.
  Search(StepRun& run, size_t operand);

  // For a read. A step waits for the effects of the one before without being told to.
  void take_care(Caution caution) { caution_ = caution; }

  // Calls an operation of the page script until it gives a value.
  Result<Found> run(std::string_view operation, const Params& arguments = {});
  // Like keep_trying(), for an attempt that is made of the calls below.
  Result<void> retry(const std::function<Result<void>()>& attempt);

  // Each frame that could have matches, once it has loaded.
  Result<std::vector<Local>> locals();
  // The one that does.
  Result<Local> local();
  // The page waits a while for what the operation needs before it answers `not_ready`.
  Result<Value> call(const Local& local, std::string_view operation, Params arguments = {});

  // The documents inside the frame elements that the locator matches.
  Result<std::vector<Local>> frames();

  // Where `point` of `frame` lies in the tab, once no frame around it is moving or covered there.
  Result<Point> to_top(FrameRef frame, Point point, const Params& arguments);

  // Where the latest call() went.
  const FrameRef& last_frame() const { return last_frame_; }
  const std::string& subject() const { return subject_; }

 private:
  Result<std::vector<Local>> resolve(const Locator& locator, const Local& base);
  Result<std::vector<Local>> resolve_bound(const Locator& locator, const TabPtr& tab);
  Result<std::vector<Local>> resolve_nth(std::vector<Local> all, int index);
  Result<std::vector<Local>> resolve_either(const Locator& locator, const Local& base);
  Result<std::vector<Local>> enter(const Local& scope);
  Result<Value> survey(const Local& local);
  Result<ScriptCall> start(const Local& local, std::string_view operation, Params arguments);
  Result<ScriptCall> start_with_caution(const Local& local, std::string_view operation, Params arguments);
  Result<void> note_descriptor(FrameRef frame, const Value& descriptor);
  // What a script writes after a locator to look in that frame: ` in css "#pay"`.
  std::string place_of(FrameRef frame);
  std::string_view settledness(const protocol::Tab& tab);

  Context& context_;
  Locator locator_;
  std::string subject_;
  std::string verb_;
  Deadline deadline_;
  HealRequest* heal_;
  const StepRun* step_ = nullptr;
  Caution caution_;
  FrameRef last_frame_;
  bool crosses_frames_ = false;
};

Point point_from(const Value& value);
Value to_wire(Point point);

}  // namespace hag::browser
