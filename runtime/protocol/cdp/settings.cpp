#include "runtime/protocol/cdp/settings.hpp"

#include <algorithm>

namespace hag::cdp {
namespace {

// A blank page has no `navigator.clipboard`.
constexpr std::string_view copy_nothing =
    "addEventListener('copy', event => (event.clipboardData.setData('text/plain', ''), "
    "event.preventDefault()), {once: true});"
    "document.execCommand('copy')";

Params screen_params(const Screen& screen) {
  const Size size = screen.size.value_or(screen.viewport);
  return {{"width", screen.viewport.width},
          {"height", screen.viewport.height},
          {"screenWidth", std::max(size.width, screen.viewport.width)},
          {"screenHeight", std::max(size.height, screen.viewport.height)},
          {"deviceScaleFactor", screen.scale},
          {"mobile", screen.is_mobile}};
}

Params hint_params(const ClientHints& hints) {
  const auto brands = [](const std::string& version, const char* decoy) {
    return Value::List{Params{{"brand", "Chromium"}, {"version", version}},
                       Params{{"brand", "Not:A-Brand"}, {"version", decoy}}};
  };
  const bool is_phone = !hints.model.empty();
  return {{"brands", brands(hints.major, "24")},
          {"fullVersionList", brands(hints.version, "24.0.0.0")},
          {"fullVersion", hints.version},
          {"platform", hints.platform},
          {"platformVersion", is_phone ? "14.0.0" : ""},
          {"architecture", is_phone ? "" : "x86"},
          {"bitness", is_phone ? "" : "64"},
          {"model", hints.model},
          {"mobile", is_phone}};
}

Params identity_params(const Identity& identity, const std::string& locale) {
  Params params = {{"userAgent", identity.user_agent}};
  if (!identity.platform.empty()) params.emplace_back("platform", identity.platform);
  if (identity.hints) params.emplace_back("userAgentMetadata", hint_params(*identity.hints));
  const std::string language = locale.substr(0, locale.find('-'));
  if (!locale.empty())
    params.emplace_back("acceptLanguage", language == locale ? locale : locale + "," + language);
  return params;
}

// One slows the requests, and the next tells `navigator`. Both are answered before the network process has
// heard, so a request could overtake them. It is that process which answers the last.
std::vector<Command> network_commands(const NetworkConditions& network) {
  Params rule = {{"offline", network.is_offline},
                 {"latency", network.latency.count()},
                 {"downloadThroughput", network.download},
                 {"uploadThroughput", network.upload}};
  Command told = {"Network.overrideNetworkState", rule};
  rule.emplace_back("urlPattern", "");
  return {
      {"Network.emulateNetworkConditionsByRule",
       {{"offline", network.is_offline}, {"matchedNetworkConditions", Value::List{Value(std::move(rule))}}}},
      std::move(told),
      {"Network.getCookies", {{"urls", Value::List{"http://none.invalid/"}}}}};
}

}  // namespace

Call send_permission(Connection& connection, const BrowserContext& context, const Permission& permission) {
  const char* answer = permission.is_granted.value_or(false) ? "granted" : "denied";
  Params params = {{"permission", Params{{"name", permission.name}}},
                   {"setting", permission.is_granted ? answer : "prompt"}};
  if (!permission.origin.empty()) params.emplace_back("origin", permission.origin);
  return connection.send("", "Browser.setPermission", within(context, std::move(params)));
}

std::vector<Command> commands_for(Setting setting, const EmulationState& emulation) {
  const Geolocation& position = emulation.position;
  switch (setting) {
    case Setting::screen:
      return {{"Emulation.setDeviceMetricsOverride", screen_params(emulation.screen)}};
    case Setting::touch:
      return {{"Emulation.setTouchEmulationEnabled",
               {{"enabled", emulation.screen.is_mobile}, {"maxTouchPoints", 5}}}};
    case Setting::identity:
      return {{"Emulation.setUserAgentOverride", identity_params(emulation.identity, emulation.locale)}};
    case Setting::locale:
      return {{"Emulation.setLocaleOverride", {{"locale", emulation.locale}}}};
    case Setting::time_zone:
      return {{"Emulation.setTimezoneOverride", {{"timezoneId", emulation.time_zone}}}};
    case Setting::color_scheme: {
      const Params feature = {{"name", "prefers-color-scheme"}, {"value", emulation.color_scheme}};
      return {{"Emulation.setEmulatedMedia", {{"features", Value::List{feature}}}}};
    }
    case Setting::position:
      return {{"Emulation.setGeolocationOverride",
               {{"latitude", position.latitude},
                {"longitude", position.longitude},
                {"accuracy", position.accuracy}}}};
    case Setting::network:
      return network_commands(emulation.network);
    case Setting::any_certificate:
      return {{"Security.setIgnoreCertificateErrors", {{"ignore", true}}}};
    case Setting::no_caches:
      return {{"Network.setBypassServiceWorker", {{"bypass", true}}},
              {"Network.setCacheDisabled", {{"cacheDisabled", true}}}};
    case Setting::lasting_bodies:
      return {{"Network.configureDurableMessages", {{"maxTotalBufferSize", max_log_bytes}}}};
    case Setting::console:
      // By itself, the first would have the page note 200 calls for each error, where the log needs one.
      return {Command{"Runtime.enable"}, {"Runtime.setMaxCallStackSizeToCapture", {{"size", 1}}}};
    case Setting::empty_clipboard:
      return {{"Runtime.evaluate", {{"expression", copy_nothing}, {"userGesture", true}}}};
    case Setting::prelude:
    case Setting::interception:
      break;
  }
  return {};
}

}  // namespace hag::cdp
