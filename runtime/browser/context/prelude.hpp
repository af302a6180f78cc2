// What runs in each of a context's new documents, before the page's own scripts.
#pragma once

#include <hag/value.hpp>
#include <optional>
#include <string>
#include <vector>

namespace hag::browser {

// As it is made, it tells the true time. runtime/injected/clock/orders.ts is the other half.
struct ClockSetting {
  int serial = 0;
  Duration time{};  // Since 1970: what the clock showed when the browser's own said `at`.
  Duration at{};
  bool is_paused = false;
  bool is_fixed = false;  // The date stands still, and timers do not.

  Duration time_at(Duration now) const { return is_paused || is_fixed ? time : time + (now - at); }
  Value for_page() const;
};

struct Prelude {
  std::optional<ClockSetting> clock;
  std::vector<std::string> scripts;  // Each is a statement.

  std::string clock_source() const;
  std::string scripts_source() const;
};

}  // namespace hag::browser
