// What pages are told about the device and the person in front of it.
#pragma once

#include <optional>
#include <string>

namespace hag {

// In CSS pixels.
struct Size {
  int width = 0;
  int height = 0;
};

struct Geolocation {
  double latitude = 0;
  double longitude = 0;
  double accuracy = 0;  // In metres.
};

// An empty field leaves that as it is.
struct Emulation {
  std::string device;  // Such as "Pixel 7". It sets the viewport and the user agent, unless they are given.
  std::optional<Size> viewport;
  std::string user_agent;
  std::string locale;        // Such as "de-DE".
  std::string time_zone;     // Such as "Europe/Berlin".
  std::string color_scheme;  // "light" or "dark".
  std::optional<Geolocation> geolocation;
};

}  // namespace hag
