// Real input on its way to a page, under the page's guard.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/browser/context/script.hpp"
#include "runtime/browser/context/step_run.hpp"

namespace hag::browser {

// Made before the call that arms the guard in `frame`. Disarms it, and those around it, when it goes.
class Delivery {
 public:
  enum class Fate { delivered, stopped, slipped };

  Delivery(StepRun& run, FrameRef frame);
  Delivery(const Delivery&) = delete;
  Delivery& operator=(const Delivery&) = delete;
  ~Delivery();

  // Asks the page to tell the input's fate as soon as it is known.
  Result<void> begin();
  // Just before the input is sent: fails if the document that was checked is being replaced.
  Result<void> check_current();
  // Waits for the input, and then for any navigation that it started.
  // `is_watched` is false for input that the guard lets through unseen.
  Result<Fate> finish(const Calls& input, bool is_watched = true);

  // After finish(): the text arrived, but the field does not show it.
  bool is_untaken() const { return is_untaken_; }

  // The reason to try again, after input that was stopped.
  tl::unexpected<Error> missed(const std::string& subject) const;

 private:
  bool has_left() const;
  Result<Value> answer_to(const ScriptCall& call, const Deadline& deadline);
  Result<void> await_input(const Calls& input);
  Result<void> release_held_button();
  Result<Value> await_verdict(bool is_watched);
  int dialogs_opened() const;

  StepRun& run_;
  FrameRef frame_;
  std::vector<FrameRef> around_;
  std::optional<ScriptCall> witness_;
  bool is_disarmed_ = false;
  bool is_untaken_ = false;
  int moves_ = 0;
  int dialogs_ = 0;
  std::string instead_;
};

// Follows the focus into frames, given the `reply` of `frame` to the page script's focusedField.
void note_focused_field(StepRun& run, FrameRef frame, Value reply);

// Sends input that has no target to the current tab.
Result<void> deliver_unaimed(StepRun& run, const std::function<Calls(const protocol::Tab&)>& send);

}  // namespace hag::browser
