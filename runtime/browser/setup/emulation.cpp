#include "runtime/browser/setup/emulation.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "runtime/browser/setup/devices.hpp"
#include "runtime/browser/setup/setup.hpp"
#include "runtime/core/text.hpp"

namespace hag::browser {
namespace {

struct Release {
  std::string user_agent;  // With no word of being headless.
  std::string version = "0";
  std::string major = "0";
};

Result<Release> release_of(Context& context) {
  const Value said = HAG_TRY(context.connection().call("", "Browser.getVersion", {}, context.deadline({})));
  Release release{said["userAgent"].text_or_empty()};
  RE2::Replace(&release.user_agent, "HeadlessChrome", "Chrome");
  RE2::PartialMatch(said["product"].text_or_empty(), R"(/((\d+)[\d.]*))", &release.version, &release.major);
  // A browser with a window gives only its major version here.
  RE2::Replace(&release.user_agent, R"(Chrome/[\d.]+)", fmt::format("Chrome/{}.0.0.0", release.major));
  return release;
}

Params client_hints(const Release& release, std::string_view platform, std::string_view model) {
  const auto brands = [](const std::string& version, const char* decoy) {
    return Value::List{Params{{"brand", "Chromium"}, {"version", version}},
                       Params{{"brand", "Not:A-Brand"}, {"version", decoy}}};
  };
  const bool is_phone = !model.empty();
  return {{"brands", brands(release.major, "24")},
          {"fullVersionList", brands(release.version, "24.0.0.0")},
          {"fullVersion", release.version},
          {"platform", platform},
          {"platformVersion", is_phone ? "14.0.0" : ""},
          {"architecture", is_phone ? "" : "x86"},
          {"bitness", is_phone ? "" : "64"},
          {"model", model},
          {"mobile", is_phone}};
}

Params desktop_identity(const Release& release) {
  const char* platform = includes(release.user_agent, "Windows")     ? "Windows"
                         : includes(release.user_agent, "Macintosh") ? "macOS"
                                                                     : "Linux";
  return {{"userAgent", release.user_agent}, {"userAgentMetadata", client_hints(release, platform, "")}};
}

Params identity_of(const Device& device, const Release& release) {
  if (device.system == Device::System::desktop) return desktop_identity(release);
  if (device.system == Device::System::android) {
    return {{"userAgent", fmt::format("Mozilla/5.0 (Linux; Android 14; {}) AppleWebKit/537.36 (KHTML, like "
                                      "Gecko) Chrome/{}.0.0.0 Mobile Safari/537.36",
                                      device.name, release.major)},
            {"platform", "Linux armv81"},
            {"userAgentMetadata", client_hints(release, "Android", device.name)}};
  }
  const bool is_phone = device.system == Device::System::iphone;
  return {
      {"userAgent", fmt::format("Mozilla/5.0 ({} OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like "
                                "Gecko) Version/17.5 Mobile/15E148 Safari/604.1",
                                is_phone ? "iPhone; CPU iPhone" : "iPad; CPU")},
      {"platform", is_phone ? "iPhone" : "iPad"}};
}

// One command carries both, and an empty user agent leaves the browser's own.
Result<void> apply_identity(Context& context) {
  const EmulationState& emulated = emulation_of(context);
  Params params = emulated.identity.empty() ? Params{{"userAgent", ""}} : emulated.identity;
  if (!emulated.languages.empty()) params.emplace_back("acceptLanguage", emulated.languages);
  return tell_every_session(context, "Emulation.setUserAgentOverride", std::move(params));
}

Result<void> change_screen(Context& context, const std::function<void(cdp::BrowserContext&)>& change) {
  Calls calls;
  context.connection().locked([&] {
    cdp::BrowserContext& profile = context.profile();
    change(profile);
    for (const TabPtr& tab : profile.tabs)
      calls.push_back(context.instance().targets().apply_viewport(profile, *tab));
  });
  return await_settings(context, calls);
}

Result<void> emulate_device(Context& context, const Device& device) {
  const bool is_mobile = device.system != Device::System::desktop;
  emulation_of(context).identity = identity_of(device, HAG_TRY(release_of(context)));
  HAG_TRY(tell_every_session(context, "Emulation.setTouchEmulationEnabled",
                             {{"enabled", is_mobile}, {"maxTouchPoints", 5}}));
  return change_screen(context, [&](cdp::BrowserContext& profile) {
    profile.width = device.viewport.width;
    profile.height = device.viewport.height;
    profile.screen = {device.screen.width, device.screen.height};
    profile.scale = device.scale;
    profile.is_mobile = is_mobile;
  });
}

Result<void> emulate_locale(Context& context, std::string locale) {
  std::ranges::replace(locale, '_', '-');
  const std::string language = locale.substr(0, locale.find('-'));
  emulation_of(context).languages = language == locale ? locale : locale + "," + language;
  return tell_every_session(context, "Emulation.setLocaleOverride", {{"locale", locale}});
}

Result<void> emulate_time_zone(Context& context, const std::string& zone) {
  Result<void> told = tell_every_session(context, "Emulation.setTimezoneOverride", {{"timezoneId", zone}});
  if (told || told.error().kind != ErrorKind::usage) return told;
  return usage_error(fmt::format("there is no time zone {}", quote(zone)),
                     {"time zones have names such as Europe/Berlin, America/New_York and UTC"});
}

Result<void> emulate_position(Context& context, const Geolocation& position) {
  const Params permission = context.profile().within({{"permissions", Value::List{"geolocation"}}});
  HAG_TRY(await_settings(context, {context.connection().send("", "Browser.grantPermissions", permission)}));
  return tell_every_session(
      context, "Emulation.setGeolocationOverride",
      {{"latitude", position.latitude}, {"longitude", position.longitude}, {"accuracy", position.accuracy}});
}

}  // namespace

Result<void> emulate(Context& context, const Emulation& emulation) {
  if (!emulation.device.empty()) HAG_TRY(emulate_device(context, HAG_TRY(find_device(emulation.device))));
  if (const auto& size = emulation.viewport) {
    HAG_TRY(change_screen(context, [&](cdp::BrowserContext& profile) {
      profile.width = size->width;
      profile.height = size->height;
    }));
  }
  if (!emulation.user_agent.empty()) emulation_of(context).identity = {{"userAgent", emulation.user_agent}};
  if (!emulation.locale.empty()) HAG_TRY(emulate_locale(context, emulation.locale));
  if (!emulation.device.empty() || !emulation.user_agent.empty() || !emulation.locale.empty())
    HAG_TRY(apply_identity(context));
  if (!emulation.time_zone.empty()) HAG_TRY(emulate_time_zone(context, emulation.time_zone));
  if (!emulation.color_scheme.empty()) {
    const Params feature = {{"name", "prefers-color-scheme"}, {"value", emulation.color_scheme}};
    HAG_TRY(tell_every_session(context, "Emulation.setEmulatedMedia", {{"features", Value::List{feature}}}));
  }
  if (emulation.geolocation) HAG_TRY(emulate_position(context, *emulation.geolocation));
  return {};
}

Result<void> hide_automation(Context& context) {
  emulation_of(context).identity = desktop_identity(HAG_TRY(release_of(context)));
  HAG_TRY(apply_identity(context));
  return change_screen(context, [](cdp::BrowserContext& profile) { profile.screen = {1920, 1080}; });
}

}  // namespace hag::browser
