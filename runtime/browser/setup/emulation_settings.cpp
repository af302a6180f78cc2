// Reads what is to be emulated, as users write it.
#include <fmt/format.h>
#include <re2/re2.h>

#include <cmath>
#include <span>

#include "runtime/browser/setup/devices.hpp"
#include "runtime/browser/setup/emulation.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"

namespace hag::browser {
namespace {

// From a list, from text such as "52.5, 13.4" or "800x600", or from an object with these fields.
std::vector<double> numbers_in(const Value& given, const std::vector<std::string_view>& fields) {
  Value::List items = given.list_or_empty();
  if (given.is(Value::Type::text)) {
    static const RE2 separator(R"(\s*[,xX×]\s*)");
    std::string listed = given.as_text();
    RE2::GlobalReplace(&listed, separator, ",");
    items = parse_value("[" + listed + "]").value_or(Value()).list_or_empty();
  } else if (given.is(Value::Type::object)) {
    for (const std::string_view field :
         std::span(fields).first(std::min(fields.size(), given.as_object().size())))
      items.push_back(given[field]);
    if (items.size() != given.as_object().size()) return {};
  }
  std::vector<double> numbers;
  for (const Value& item : items) {
    if (!item.is(Value::Type::number)) return {};
    numbers.push_back(item.as_number());
  }
  return numbers;
}

Result<Geolocation> read_geolocation(const Value& given) {
  std::vector<double> numbers = numbers_in(given, {"latitude", "longitude", "accuracy"});
  if (numbers.size() == 2) numbers.push_back(0);
  if (numbers.size() == 3 && std::abs(numbers[0]) <= 90 && std::abs(numbers[1]) <= 180 && numbers[2] >= 0)
    return Geolocation{numbers[0], numbers[1], numbers[2]};
  return usage_error("needs a latitude from -90 to 90 and a longitude from -180 to 180, as in 52.52,13.40");
}

Result<std::string> text_like(const Value& given, const std::string& pattern, std::string_view wanted) {
  if (given.is(Value::Type::text) && includes(given.as_text(), Pattern{pattern, "i"})) return given.as_text();
  return usage_error(fmt::format("needs {}", wanted));
}

}  // namespace

std::vector<std::string> emulation_keys() {
  return {"device", "viewport", "user_agent", "locale", "time_zone", "color_scheme", "geolocation"};
}

Result<Size> read_size(const Value& given) {
  const std::vector<double> sides = numbers_in(given, {"width", "height"});
  const auto fits = [](double side) { return side >= 1 && side <= 10'000 && side == std::trunc(side); };
  if (sides.size() == 2 && fits(sides[0]) && fits(sides[1]))
    return Size{static_cast<int>(sides[0]), static_cast<int>(sides[1])};
  return usage_error("needs a width and a height from 1 to 10000, as in 1280x720");
}

Result<void> read_emulation(std::string_view key, const Value& given, Emulation& emulation) {
  if (key == "device") {
    const Result<Device> device = find_device(given.text_or_empty());
    if (!device) return usage_error("needs the name of a device that hag knows", device.error().hints);
    emulation.device = given.as_text();
  } else if (key == "viewport") {
    emulation.viewport = HAG_TRY(read_size(given));
  } else if (key == "user_agent") {
    emulation.user_agent = HAG_TRY(text_like(given, R"(^[^\r\n\x00]+$)", "one line of text"));
  } else if (key == "locale") {
    emulation.locale =
        HAG_TRY(text_like(given, "^[a-z]{2,3}([-_][a-z0-9]{1,8})*$", "a language tag, such as de-DE"));
  } else if (key == "time_zone") {
    emulation.time_zone = HAG_TRY(text_like(given, R"(^[\w/+:-]+$)", "a time zone, such as Europe/Berlin"));
  } else if (key == "color_scheme") {
    emulation.color_scheme = lower_ascii(HAG_TRY(text_like(given, "^(light|dark)$", "light or dark")));
  } else {
    emulation.geolocation = HAG_TRY(read_geolocation(given));
  }
  return {};
}

}  // namespace hag::browser
