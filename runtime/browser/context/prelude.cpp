#include "runtime/browser/context/prelude.hpp"

#include <fmt/format.h>

#include <hag/json.hpp>

#include "embedded/page_clock.hpp"

namespace hag::browser {

Value ClockSetting::for_page() const {
  return Value::Object{
      {"serial", serial}, {"time", time}, {"at", at}, {"isPaused", is_paused}, {"isFixed", is_fixed}};
}

std::string Prelude::clock_source() const {
  if (!clock) return "";
  const std::string order = dump_value(Value::Object{{"setting", clock->for_page()}});
  return fmt::format("{};void performance[Symbol.for('hag:clock')]({});", embedded::page_clock, order);
}

std::string Prelude::scripts_source() const {
  std::string guarded;
  for (const std::string& script : scripts)
    guarded += fmt::format("try {{ {} }} catch (error) {{ reportError(error) }}", script);
  return guarded;
}

}  // namespace hag::browser
