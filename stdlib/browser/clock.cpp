// Built-in functions for the pages' clock.
#include "runtime/browser/setup/clock.hpp"

#include "stdlib/browser/functions.hpp"
#include "stdlib/functions/functions.hpp"

namespace hag::stdlib::browsing {
namespace {

Result<Value> make_change(const Call& call, const browser::ClockChange& change) {
  browser::Context& context = call.page->context();
  HAG_TRY(browser::change_clock(context, change, context.deadline(call.time_allowed)));
  return Value();
}

}  // namespace

Result<Value> set_clock(const Call& call) {
  const Value& options = call.arguments[1];
  // A time with no zone is what the page is to show.
  const std::string& zone = call.page->context().state().emulation.time_zone;
  const Duration time = HAG_TRY(since_epoch(call.arguments[0], zone.empty() ? Value() : Value(zone)));
  return make_change(call, {.time = time, .is_fixed = options["fixed"].is_true()});
}

Result<Value> advance_clock(const Call& call) {
  const Value& options = call.arguments[1];
  const Duration advance = call.arguments[0].as_duration();
  if (advance < Duration()) return usage_error("`advance_clock` cannot go back", {"try: set_clock(time)"});
  return make_change(call, {.advance = advance, .jumps = options["jump"].is_true()});
}

Result<Value> pause_clock(const Call& call) {
  return make_change(call, {.is_paused = true});
}

Result<Value> resume_clock(const Call& call) {
  return make_change(call, {.is_paused = false});
}

}  // namespace hag::stdlib::browsing
