// The devices that can be emulated by name.
#pragma once

#include <hag/emulation.hpp>
#include <hag/error.hpp>
#include <string_view>

namespace hag::browser {

struct Device {
  enum class System { desktop, android, iphone, ipad };

  std::string_view name;
  Size viewport;  // What the browser's own bars leave of the screen.
  Size screen;
  double scale = 1;
  System system = System::desktop;
};

// Letter case, spaces and hyphens do not count. A name may end in "landscape".
Result<Device> find_device(std::string_view name);

}  // namespace hag::browser
