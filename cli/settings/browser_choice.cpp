#include "cli/settings/browser_choice.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "runtime/browser/hosts/host.hpp"
#include "runtime/browser/setup/emulation.hpp"
#include "runtime/browser/setup/requests.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"
#include "runtime/secrets/lengths.hpp"
#include "runtime/secrets/names.hpp"

namespace hag::cli {
namespace {

// Masking one that is short and ordinary would spoil other texts.
void hide_password(const Secrets& secrets, const std::string& password) {
  if (password.size() >= shortest_key || !is_ordinary_text(password)) secrets.add("", password);
}

tl::unexpected<Error> wrong_setting(const Choices& choices, std::string_view key, const Error& needs) {
  return usage_error(fmt::format("{} {}", choices.subject_of(key), needs.message), needs.hints);
}

std::pair<std::string, std::string> split_at_colon(const std::string& text) {
  const size_t colon = std::min(text.find(':'), text.size());
  return {text.substr(0, colon), text.substr(std::min(colon + 1, text.size()))};
}

Result<std::vector<std::string>> texts_in(const Choices& choices, std::string_view key) {
  std::vector<std::string> texts;
  for (const Value& item : choices[key].list_or_empty()) {
    if (item.text_or_empty().empty() || item.as_text().find('\0') != std::string::npos)
      return wrong_setting(choices, key, {.message = "needs texts that are not empty"});
    texts.push_back(item.as_text());
  }
  return texts;
}

// Each origin's fields replace those of the weaker ones.
Value::Object fields_in(const Choices& choices, std::string_view key) {
  Value::Object fields;
  for (const Origin origin : origins) {
    const Value& said = choices.from(origin, key);
    if (said.is_null()) continue;
    for (const auto& field : said.as_object()) {
      const auto is_same = [&](const auto& other) {
        return lower_ascii(other.first) == lower_ascii(field.first);
      };
      if (field.first != "//" && std::ranges::none_of(fields, is_same)) fields.push_back(field);
    }
  }
  return fields;
}

Result<Engine> engine_in(const Choices& choices) {
  const std::string name = lower_ascii(choices["engine"].text_or_empty());
  if (name == "lightpanda") return Engine::lightpanda;
  if (name.empty() || name == "chromium" || name == "chrome") return Engine::chromium;
  return wrong_setting(choices, "engine", {.message = "needs chromium or lightpanda"});
}

// The strongest origin that names a place decides. Flags that suit only a launched browser name this machine.
void choose_place(const Choices& choices, const Arguments& arguments, BrowserOptions& options) {
  for (const Origin origin : origins) {
    options.cdp_url = choices.from(origin, "cdp_url").text_or_empty();
    if (origin == Origin::flag || options.engine == Engine::chromium) {
      options.grid_url = choices.from(origin, "grid").text_or_empty();
      if (choices.from(origin, "hyperbrowser").is_true() && choices["hyperbrowser"].is_true())
        options.hyperbrowser = HyperbrowserOptions{.session = fields_in(choices, "hyperbrowser_options")};
    }
    if (browser::is_remote(options) || arguments.has("--browser") || arguments.has("--user-data-dir") ||
        arguments.has("--cdp-url") || arguments.has("--grid")) {
      return;
    }
  }
}

// A program that was named for Chromium is not started as Lightpanda.
std::string executable_in(const Choices& choices, Engine engine) {
  const Origin origin = choices.origin_of("browser");
  if (engine == Engine::lightpanda && origin != Origin::flag && origin != choices.origin_of("engine"))
    return "";
  const std::string& name = choices["browser"].text_or_empty();
  return name.find('/') == std::string::npos ? name : choices.path("browser");
}

Result<Proxy> proxy_in(const Choices& choices) {
  const std::string& given = choices["proxy"].text_or_empty();
  if (given.empty()) return Proxy();
  static const RE2 form(R"((?:(\w+)://)?(?:(.*)@)?([^@/]+)/?)");
  std::string scheme;
  std::string credentials;
  std::string host;
  if (!RE2::FullMatch(given, form, &scheme, &credentials, &host))
    return wrong_setting(choices, "proxy", {.message = "needs an address such as http://HOST:PORT"});
  const auto [user, password] = split_at_colon(credentials);
  Proxy proxy{(scheme.empty() ? "http" : lower_ascii(scheme)) + "://" + host, net::percent_decode(user),
              net::percent_decode(password)};
  proxy.bypass = HAG_TRY(texts_in(choices, "proxy_bypass"));
  return proxy;
}

Result<void> take_headers(const Choices& choices, PageOptions& page) {
  for (const auto& [name, value] : fields_in(choices, "headers")) {
    if (!value.is(Value::Type::text))
      return wrong_setting(choices, "headers", {.message = "needs text for each value"});
    const ExtraHeader header{name, value.as_text()};
    if (const Result<void> checked = browser::check_extra_header(header); !checked)
      return usage_error(choices.subject_of("headers") + ": " + checked.error().message);
    if (looks_secret(name, Suspicion::header))
      hide_password(page.secrets, header.value.substr(header.value.rfind(' ') + 1));
    page.headers.push_back(header);
  }
  return {};
}

}  // namespace

Result<BrowserOptions> choose_browser(const Choices& choices, const Arguments& arguments,
                                      const Secrets& secrets) {
  BrowserOptions options{.headed = arguments.has("--headed") || choices["headless"] == Value(false),
                         .cancellation = arguments.interruption,
                         .grid_capabilities = fields_in(choices, "grid_capabilities"),
                         .user_data_dir = choices.path("user_data_dir"),
                         .stealth = choices["stealth"].is_true()};
  options.engine = HAG_TRY(engine_in(choices));
  options.executable = executable_in(choices, options.engine);
  options.arguments = HAG_TRY(texts_in(choices, "browser_args"));
  options.proxy = HAG_TRY(proxy_in(choices));
  if (const Value& given = choices["window_size"]; !given.is_null()) {
    const Result<Size> size = browser::read_size(given);
    if (!size) return wrong_setting(choices, "window_size", size.error());
    options.window_size = *size;
  }
  choose_place(choices, arguments, options);
  hide_password(secrets, options.proxy.password);
  if (const auto grid = net::parse_url(options.grid_url))
    hide_password(secrets, net::percent_decode(split_at_colon(grid->credentials).second));
  HAG_TRY(browser::check_options(options));
  return options;
}

Result<void> choose_page_setup(const Choices& choices, PageOptions& page) {
  for (const std::string& key : browser::emulation_keys()) {
    if (choices[key].is_null()) continue;
    const Result<void> read = browser::read_emulation(key, choices[key], page.emulation);
    if (!read) return wrong_setting(choices, key, read.error());
  }
  // A device has a viewport of its own, which a weaker origin does not change.
  if (!page.emulation.device.empty() && choices.origin_of("device") < choices.origin_of("viewport"))
    page.emulation.viewport.reset();
  page.ignore_https_errors = choices["ignore_https_errors"].is_true();
  if (const std::string& given = choices["http_auth"].text_or_empty(); !given.empty()) {
    if (given.find(':') == std::string::npos)
      return wrong_setting(choices, "http_auth", {.message = "needs USER:PASSWORD"});
    const auto [user, password] = split_at_colon(given);
    hide_password(page.secrets, password);
    page.credentials.push_back({user, password});
  }
  return take_headers(choices, page);
}

}  // namespace hag::cli
