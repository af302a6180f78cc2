// Waits for what the last step set off: its requests, which only the runtime sees, and its timers, which only
// the page does. runtime/injected/effects.ts is the other half.
#pragma once

#include <hag/query.hpp>

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

struct Caution {
  std::optional<Query::Moment> moment;  // With none, nothing is waited for.
  // It goes by position or takes all matches, so a list that is about to be replaced would mislead it.
  bool is_about_list = false;
};

// Makes a call of the page script answer `not_ready` while effects are pending, but for the last fifth of the
// time.
void add_caution(Context& context, const protocol::Tab& tab, Caution caution, const Deadline& deadline,
                 Params& arguments);

// Requests and timers that begin from now on belong to a new step.
void note_input(Context& context, protocol::Tab& tab);

// For what has no element to look for. It calls the page only if something is known to be pending.
Result<void> await_effects(Context& context, const Deadline& deadline);
// The same before the page is left, which cuts off a step's work. What is left of its load does not matter.
Result<void> await_effects_of_input(Context& context, const Deadline& deadline);

}  // namespace hag::browser
