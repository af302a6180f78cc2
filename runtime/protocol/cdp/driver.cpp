// The browser, its contexts and their cookies.
#include "runtime/protocol/cdp/driver.hpp"

#include <algorithm>

#include "runtime/protocol/cdp/attendant.hpp"
#include "runtime/protocol/cdp/cdp.hpp"
#include "runtime/protocol/cdp/settings.hpp"

namespace hag::cdp {
namespace {

Params common_fields(const Value& cookie) {
  Params kept;
  for (const char* field :
       {"name", "value", "url", "domain", "path", "expires", "httpOnly", "secure", "sameSite"}) {
    if (!cookie[field].is_null()) kept.emplace_back(field, cookie[field]);
  }
  return kept;
}

Value portable_cookie(const Value& cookie) {
  Params kept = common_fields(cookie);
  if (cookie["sameSite"].is_null()) kept.emplace_back("sameSite", "Lax");
  if (const Value* partition = cookie.find("partitionKey")) {
    kept.emplace_back("partitionKey", (*partition)["topLevelSite"]);
    kept.emplace_back("_crHasCrossSiteAncestor", (*partition)["hasCrossSiteAncestor"]);
  }
  return kept;
}

Value protocol_cookie(const Value& cookie) {
  Params kept = common_fields(cookie);
  if (cookie["partitionKey"].is(Value::Type::text)) {
    kept.emplace_back("partitionKey",
                      Params{{"topLevelSite", cookie["partitionKey"]},
                             {"hasCrossSiteAncestor", cookie["_crHasCrossSiteAncestor"] != Value(false)}});
  }
  return kept;
}

}  // namespace

std::unique_ptr<Driver> make_driver(std::unique_ptr<net::Channel> channel, DriverOptions options) {
  return std::make_unique<CdpDriver>(std::move(channel), std::move(options));
}

CdpDriver::CdpDriver(std::unique_ptr<net::Channel> channel, DriverOptions options)
    : connection_(*this, std::move(channel)), targets_(connection_, std::move(options)) {}

// The connection's thread uses the other members.
CdpDriver::~CdpDriver() {
  connection_.stop();
}

void CdpDriver::start(std::function<Error(bool has_spoken)> explain_end) {
  const auto on_event = [this](const Message& message) {
    has_spoken_ = true;
    targets_.on_event(message);
  };
  connection_.start(on_event, [this, explain = std::move(explain_end)] { return explain(has_spoken_); });
}

void CdpDriver::ask_to_quit() {
  connection_.send("", "Browser.close");
}

void CdpDriver::disconnect() {
  connection_.stop();
}

Result<Version> CdpDriver::version(const Deadline& deadline) {
  const Value said = HAG_TRY(connection_.call("", "Browser.getVersion", {}, deadline));
  return Version{said["product"].text_or_empty(), said["userAgent"].text_or_empty()};
}

ContextPtr CdpDriver::open_context() {
  return locked([&] { return targets_.open_context(); });
}

void CdpDriver::close_context(BrowserContext& context) {
  const TabPtr last = locked([&] { return context.tabs.empty() ? nullptr : context.tabs.back(); });
  // Chromium may exit before it has written its cookies, but writes them all when asked to delete some.
  if (last && targets_.options().shares_context) {
    std::ignore = connection_.call(last->session, "Storage.clearDataForOrigin",
                                   {{"origin", "https://hag.invalid"}, {"storageTypes", "cookies"}},
                                   Deadline(std::chrono::seconds(5), {}));
  }
  locked([&] { targets_.close_context(context); });
}

Applying CdpDriver::apply(BrowserContext& context, Setting setting) {
  return locked([&] { return targets_.apply(context, setting); });
}

Result<Value::List> CdpDriver::cookies(const BrowserContext& context, const Deadline& deadline) {
  const Value jar = HAG_TRY(connection_.call("", "Storage.getCookies", within(context), deadline));
  Value::List portable;
  std::ranges::transform(jar["cookies"].list_or_empty(), std::back_inserter(portable), portable_cookie);
  return portable;
}

Result<void> CdpDriver::set_cookies(const BrowserContext& context, const Value::List& cookies,
                                    const Deadline& deadline) {
  Value::List sent;
  std::ranges::transform(cookies, std::back_inserter(sent), protocol_cookie);
  return connection_.command("", "Storage.setCookies", within(context, {{"cookies", sent}}), deadline);
}

Result<void> CdpDriver::clear_cookies(const BrowserContext& context, const Deadline& deadline) {
  return connection_.command("", "Storage.clearCookies", within(context), deadline);
}

Result<void> CdpDriver::delete_cookie(const Tab& tab, const Value& cookie, const Deadline& deadline) {
  return connection_.command(tab.session, "Network.deleteCookies", protocol_cookie(cookie).as_object(),
                             deadline);
}

Result<void> CdpDriver::set_permission(BrowserContext& context, const Permission& permission,
                                       const Deadline& deadline) {
  HAG_TRY(await(send_permission(connection_, context, permission), deadline));
  locked([&] { context.permissions.push_back(permission); });
  return {};
}

Attendance& CdpDriver::attend(BrowserContext& context, PersonListener listener) {
  auto made = std::make_unique<Attendant>(connection_, std::move(listener));
  Attendant& attendant = *made;
  locked([&] {
    attendances_.push_back(std::move(made));
    context.is_attended = true;
    targets_.observe(context, {[&attendant](const TabEvent& event) { attendant.on_session(event); },
                               [&attendant](const TabEvent& event) { attendant.on_event(event); }});
  });
  return attendant;
}

}  // namespace hag::cdp
