#include "runtime/browser/setup/setup.hpp"

#include "runtime/browser/input/no_layout.hpp"
#include "runtime/browser/setup/emulation.hpp"
#include "runtime/browser/setup/requests.hpp"
#include "runtime/protocol/cdp/observer.hpp"

namespace hag::browser {

EmulationState& emulation_of(Context& context) {
  if (context.emulated) return *context.emulated;
  context.emulated = std::make_shared<EmulationState>();
  const auto repeat = [emulated = context.emulated](const cdp::TabEvent& event) {
    for (const auto& [method, params] : emulated->commands)
      event.connection.send(event.message.session, method, params);
  };
  context.connection().locked(
      [&] { context.profile().observers.push_back(std::make_shared<cdp::Observer>(cdp::Observer{repeat})); });
  return *context.emulated;
}

Result<void> tell_every_session(Context& context, const std::string& method, Params params) {
  EmulationState& emulated = emulation_of(context);
  Calls calls;
  context.connection().locked([&] {
    context.instance().targets().each_session(context.profile(), [&](const cdp::TabEvent& event) {
      auto call = event.connection.send(event.message.session, method, params);
      // A frame takes some of these from its tab, and refuses them itself.
      if (event.message.session == event.tab.session) calls.push_back(std::move(call));
    });
    emulated.commands[method] = std::move(params);
  });
  return await_settings(context, calls);
}

Result<void> await_settings(Context& context, const Calls& calls) {
  const Deadline deadline = context.deadline(context.options().load_timeout);
  for (const auto& call : calls) {
    const Attempt<Value> reply = context.connection().await(call, deadline);
    if (reply || reply.error().cause == Cause::gone) continue;
    // Tabs that share a process share its locale and time zone, which the first of them has set.
    if (reply.error().message.find("already in effect") != std::string::npos) continue;
    if (reply.error().cause == Cause::refused) return usage_error(reply.error().message);
    return tl::unexpected<Error>(reply.error());
  }
  return {};
}

Result<void> set_up(Context& context) {
  const BrowserOptions& browser = context.instance().options();
  const PageOptions& page = context.options();
  if (!has_layout(context)) HAG_TRY(set_up_without_layout(context));
  if (browser.stealth) HAG_TRY(hide_automation(context));
  HAG_TRY(emulate(context, page.emulation));
  if (page.ignore_https_errors)
    HAG_TRY(tell_every_session(context, "Security.setIgnoreCertificateErrors", {{"ignore", true}}));
  if (!browser.proxy.user.empty()) HAG_TRY(add_proxy_credentials(context, browser.proxy));
  if (!page.headers.empty()) HAG_TRY(set_headers(context, page.headers));
  for (const HttpCredentials& credentials : page.credentials) HAG_TRY(add_credentials(context, credentials));
  return {};
}

}  // namespace hag::browser
