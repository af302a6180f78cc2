// Waits for what the last step set off: its requests, which only the runtime sees, and its timers, which only
// the page does. runtime/injected/effects.ts is the other half.
#pragma once

#include <hag/query.hpp>

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

// What is done once the wait is over. It decides whether a request that is still open stops that.
enum class Purpose {
  read,
  act,
  leave,  // The page, which cuts off a step's work. What is left of its load does not matter.
  look,   // At whatever is there, as a screenshot does. Nothing stops it.
};

struct Caution {
  std::optional<Query::Moment> moment;  // With none, nothing is waited for.
  // It goes by position or takes all matches, so a list that is about to be replaced would mislead it.
  bool is_about_list = false;
  Purpose purpose = Purpose::read;
  // For `once_idle`: clocks, polls and sockets count too, since any of them may bring an element.
  bool awaits_anything = false;
};

// Makes a call of the page script answer `not_ready` while effects are pending. In the last fifth of the
// time, only those count on which its result may depend.
void add_caution(Context& context, const protocol::Tab& tab, Caution caution, const Deadline& deadline,
                 Params& arguments);

// Requests and timers that begin from now on belong to a new step.
void note_input(Context& context, protocol::Tab& tab);

// For what has no element to look for. It calls the page only if something is known to be pending.
Result<void> await_effects(Context& context, Caution caution, const Deadline& deadline);

}  // namespace hag::browser
