#include "runtime/browser/setup/requests.hpp"

#include <fmt/format.h>

#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"

namespace hag::browser {
namespace {

constexpr size_t max_stubs = 1000;

std::string web_origin(const std::string& address) {
  const auto url = net::parse_typed_url(address);
  return url && (url->scheme == "http" || url->scheme == "https") ? url->origin() : "";
}

Result<void> change_traffic(Context& context, const std::function<void(protocol::Traffic&)>& change) {
  return context.change(Setting::interception, [&](protocol::BrowserContext& state) {
    if (state.traffic.home.empty()) state.traffic.home = web_origin(context.options().base_url);
    change(state.traffic);
  });
}

}  // namespace

Result<std::string> origin_given(const std::string& given) {
  const std::string origin = web_origin(given);
  if (given.empty() || includes(origin, Pattern{R"(^https?://[\w.:\[\]-]+$)", ""})) return origin;
  return usage_error(fmt::format("{} is not an origin", quote(given)),
                     {R"(write it as "https://example.com", in ASCII and with no wildcard)"});
}

Result<void> expect_stubs(Context& context) {
  return change_traffic(context, [](protocol::Traffic& traffic) { traffic.expects_stubs = true; });
}

Result<void> add_stub(Context& context, protocol::Stub stub) {
  const size_t count = context.driver().locked([&] { return context.state().traffic.stubs.size(); });
  if (count >= max_stubs) return usage_error(fmt::format("a test may have {} stubs at most", max_stubs));
  // A service worker or the cache would answer before a stub could.
  if (!std::exchange(context.bypasses_caches, true)) HAG_TRY(context.apply(Setting::no_caches));
  return change_traffic(context, [&](protocol::Traffic& traffic) {
    std::erase_if(traffic.stubs, [](const protocol::Stub& one) { return one.times_left == 0; });
    traffic.expects_stubs = true;
    traffic.stubs.push_back(std::move(stub));
  });
}

Result<size_t> remove_stubs(Context& context, const std::optional<Text>& url) {
  size_t removed = 0;
  HAG_TRY(change_traffic(context, [&](protocol::Traffic& traffic) {
    removed =
        std::erase_if(traffic.stubs, [&](const protocol::Stub& one) { return !url || one.url == *url; });
  }));
  return removed;
}

void ignore_requests(Context& context, const Text& url) {
  context.driver().locked([&] {
    std::vector<Text>& ignored = context.state().traffic.ignored;
    if (std::ranges::find(ignored, url) == ignored.end()) ignored.push_back(url);
    for (const TabPtr& tab : context.state().tabs) tab->requests.ignore(url);
  });
}

Result<void> set_headers(Context& context, const std::vector<ExtraHeader>& headers) {
  std::vector<ExtraHeader> checked;
  for (const ExtraHeader& header : headers) {
    HAG_TRY(check_extra_header(header));
    const std::string origin = HAG_TRY(origin_given(header.origin));
    checked.push_back({header.name, header.value, origin});
  }
  return change_traffic(context, [&](protocol::Traffic& traffic) {
    for (const ExtraHeader& header : checked) {
      std::erase_if(traffic.headers, [&](const ExtraHeader& one) {
        return lower_ascii(one.name) == lower_ascii(header.name) &&
               traffic.origin_meant(one.origin) == traffic.origin_meant(header.origin);
      });
      if (!header.value.empty()) traffic.headers.push_back(header);
    }
  });
}

Result<void> add_credentials(Context& context, HttpCredentials credentials) {
  credentials.origin = HAG_TRY(origin_given(credentials.origin));
  return change_traffic(context,
                        [&](protocol::Traffic& traffic) { traffic.credentials.push_back(credentials); });
}

Result<void> add_proxy_credentials(Context& context, const Proxy& proxy) {
  return change_traffic(context, [&](protocol::Traffic& traffic) {
    traffic.for_proxy = HttpCredentials{proxy.user, proxy.password};
  });
}

Result<void> note_opening(Context& context, const std::string& url) {
  if (context.guard.may_load || context.guard.may_enter) return {};
  return change_traffic(context, [&](protocol::Traffic& traffic) {
    if (traffic.home.empty() && lower_ascii(url).starts_with("http")) traffic.home = web_origin(url);
  });
}

Result<void> check_header(const std::string& name, const std::string& value) {
  if (!includes(name, Pattern{R"(^[\w!#$%&'*+.^`|~-]+$)", ""}))
    return usage_error(fmt::format("{} cannot be the name of a header", quote(name)));
  if (value.find_first_of(std::string_view("\r\n\0", 3)) != std::string::npos)
    return usage_error(fmt::format("the value of the header {} must be one line", name));
  return {};
}

Result<void> check_extra_header(const ExtraHeader& header) {
  HAG_TRY(check_header(header.name, header.value));
  const Pattern reserved{
      "^(connection|content-length|cookie2?|host|keep-alive|proxy-.*|set-cookie|te|trailer|transfer-encoding|"
      "upgrade)$",
      "i"};
  if (!includes(header.name, reserved)) return {};
  std::vector<std::string> hints;
  if (includes(header.name, Pattern{"cookie", "i"})) hints.emplace_back("try: set_cookie(name, value)");
  return usage_error(fmt::format("only the browser may set the header {}", header.name), hints);
}

}  // namespace hag::browser
