#include "runtime/browser/setup/emulation.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "runtime/browser/context/context.hpp"
#include "runtime/browser/setup/devices.hpp"
#include "runtime/core/text.hpp"

namespace hag::browser {
namespace {

using protocol::Identity;
using State = protocol::EmulationState;

struct Release {
  std::string user_agent;  // With no word of being headless.
  std::string version = "0";
  std::string major = "0";
};

Result<Release> release_of(Context& context) {
  const protocol::Version said = HAG_TRY(context.driver().version(context.deadline({})));
  Release release{said.user_agent};
  RE2::Replace(&release.user_agent, "HeadlessChrome", "Chrome");
  RE2::PartialMatch(said.product, R"(/((\d+)[\d.]*))", &release.version, &release.major);
  // A browser with a window gives only its major version here.
  RE2::Replace(&release.user_agent, R"(Chrome/[\d.]+)", fmt::format("Chrome/{}.0.0.0", release.major));
  return release;
}

Identity desktop_identity(const Release& release) {
  const char* platform = includes(release.user_agent, "Windows")     ? "Windows"
                         : includes(release.user_agent, "Macintosh") ? "macOS"
                                                                     : "Linux";
  return {release.user_agent, "", protocol::ClientHints{release.version, release.major, platform}};
}

Identity identity_of(const Device& device, const Release& release) {
  if (device.system == Device::System::desktop) return desktop_identity(release);
  if (device.system == Device::System::android) {
    return {fmt::format("Mozilla/5.0 (Linux; Android 14; {}) AppleWebKit/537.36 (KHTML, like "
                        "Gecko) Chrome/{}.0.0.0 Mobile Safari/537.36",
                        device.name, release.major),
            "Linux armv81",
            protocol::ClientHints{release.version, release.major, "Android", std::string(device.name)}};
  }
  const bool is_phone = device.system == Device::System::iphone;
  return {fmt::format("Mozilla/5.0 ({} OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like "
                      "Gecko) Version/17.5 Mobile/15E148 Safari/604.1",
                      is_phone ? "iPhone; CPU iPhone" : "iPad; CPU"),
          is_phone ? "iPhone" : "iPad"};
}

template <class Field>
Result<void> put(Context& context, Setting setting, Field State::*field, const Field& value) {
  return context.change(setting, [&](protocol::BrowserContext& state) { state.emulation.*field = value; });
}

Result<void> emulate_device(Context& context, const Device& device) {
  const bool is_mobile = device.system != Device::System::desktop;
  HAG_TRY(
      put(context, Setting::identity, &State::identity, identity_of(device, HAG_TRY(release_of(context)))));
  HAG_TRY(put(context, Setting::touch, &State::screen,
              {device.viewport, device.screen, device.scale, is_mobile}));
  return context.apply(Setting::screen);
}

Result<void> emulate_locale(Context& context, std::string locale) {
  std::ranges::replace(locale, '_', '-');
  HAG_TRY(put(context, Setting::locale, &State::locale, locale));
  return context.apply(Setting::identity);
}

Result<void> emulate_time_zone(Context& context, const std::string& zone) {
  Result<void> told = put(context, Setting::time_zone, &State::time_zone, zone);
  if (told || told.error().kind != ErrorKind::usage) return told;
  return usage_error(fmt::format("there is no time zone {}", quote(zone)),
                     {"time zones have names such as Europe/Berlin, America/New_York and UTC"});
}

}  // namespace

Result<void> emulate(Context& context, const Emulation& emulation) {
  if (!emulation.device.empty()) HAG_TRY(emulate_device(context, HAG_TRY(find_device(emulation.device))));
  if (const auto& size = emulation.viewport)
    HAG_TRY(context.change(Setting::screen, [&](auto& state) { state.emulation.screen.viewport = *size; }));
  if (!emulation.user_agent.empty())
    HAG_TRY(put(context, Setting::identity, &State::identity, {emulation.user_agent}));
  if (!emulation.locale.empty()) HAG_TRY(emulate_locale(context, emulation.locale));
  if (!emulation.time_zone.empty()) HAG_TRY(emulate_time_zone(context, emulation.time_zone));
  if (!emulation.color_scheme.empty())
    HAG_TRY(put(context, Setting::color_scheme, &State::color_scheme, emulation.color_scheme));
  if (emulation.geolocation)
    HAG_TRY(put(context, Setting::position, &State::position, *emulation.geolocation));
  return {};
}

Result<void> emulate_network(Context& context, const protocol::NetworkConditions& conditions) {
  return put(context, Setting::network, &State::network, conditions);
}

Result<void> hide_automation(Context& context) {
  HAG_TRY(put(context, Setting::identity, &State::identity, desktop_identity(HAG_TRY(release_of(context)))));
  return context.change(Setting::screen, [](auto& state) { state.emulation.screen.size = Size{1920, 1080}; });
}

}  // namespace hag::browser
