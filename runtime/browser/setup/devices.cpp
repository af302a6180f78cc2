#include "runtime/browser/setup/devices.hpp"

#include <fmt/format.h>

#include <array>

#include "runtime/core/text.hpp"

namespace hag::browser {
namespace {

using System = Device::System;

constexpr std::array<Device, 13> devices = {{
    {"Desktop Chrome", {1280, 720}, {1920, 1080}, 1, System::desktop},
    {"Desktop Chrome HiDPI", {1280, 720}, {1792, 1120}, 2, System::desktop},
    {"Galaxy S24", {360, 780}, {360, 780}, 3, System::android},
    {"Pixel 5", {393, 727}, {393, 851}, 2.75, System::android},
    {"Pixel 7", {412, 839}, {412, 915}, 2.625, System::android},
    {"iPhone SE", {320, 568}, {320, 568}, 2, System::iphone},
    {"iPhone 12", {390, 664}, {390, 844}, 3, System::iphone},
    {"iPhone 13", {390, 664}, {390, 844}, 3, System::iphone},
    {"iPhone 14", {390, 664}, {390, 844}, 3, System::iphone},
    {"iPhone 15", {393, 659}, {393, 852}, 3, System::iphone},
    {"iPhone 15 Pro Max", {430, 739}, {430, 932}, 3, System::iphone},
    {"iPad Mini", {768, 1024}, {768, 1024}, 2, System::ipad},
    {"iPad Pro 11", {834, 1194}, {834, 1194}, 2, System::ipad},
}};

std::string bare_name(std::string_view name) {
  std::string letters = lower_ascii(name);
  std::erase_if(letters, [](char c) { return c == ' ' || c == '-' || c == '_'; });
  return letters;
}

Device turned(Device device) {
  const int bars = device.screen.height - device.viewport.height;
  constexpr int slim_bar = 50;
  std::swap(device.screen.width, device.screen.height);
  device.viewport = {device.screen.width, device.screen.height - std::min(bars, slim_bar)};
  return device;
}

}  // namespace

Result<Device> find_device(std::string_view name) {
  const std::string wanted = bare_name(name);
  std::vector<std::string_view> names;
  for (const Device& device : devices) {
    if (wanted == bare_name(device.name)) return device;
    if (device.system != System::desktop && wanted == bare_name(device.name) + "landscape")
      return turned(device);
    names.push_back(device.name);
  }
  return usage_error(fmt::format("there is no device {}", quote(name)),
                     {fmt::format("the devices are {}", fmt::join(names, ", "))});
}

}  // namespace hag::browser
