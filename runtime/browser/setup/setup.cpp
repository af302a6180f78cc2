#include "runtime/browser/setup/setup.hpp"

#include "runtime/browser/setup/emulation.hpp"
#include "runtime/browser/setup/requests.hpp"

namespace hag::browser {

Result<void> set_up(Context& context) {
  const BrowserOptions& browser = context.instance().options();
  const PageOptions& page = context.options();
  if (context.clipboard.is_stale()) context.driver().apply(context.state(), Setting::empty_clipboard);
  if (browser.stealth) HAG_TRY(hide_automation(context));
  HAG_TRY(emulate(context, page.emulation));
  if (page.ignore_https_errors) HAG_TRY(context.apply(Setting::any_certificate));
  if (!browser.proxy.user.empty()) HAG_TRY(add_proxy_credentials(context, browser.proxy));
  if (!page.headers.empty()) HAG_TRY(set_headers(context, page.headers));
  for (const HttpCredentials& credentials : page.credentials) HAG_TRY(add_credentials(context, credentials));
  return {};
}

}  // namespace hag::browser
