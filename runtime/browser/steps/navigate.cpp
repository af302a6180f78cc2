#include "runtime/browser/steps/navigate.hpp"

#include <fmt/format.h>

#include "runtime/browser/context/loading.hpp"
#include "runtime/browser/context/remote.hpp"
#include "runtime/browser/hosts/host.hpp"
#include "runtime/browser/setup/requests.hpp"
#include "runtime/core/confinement.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"

namespace hag::browser {
namespace {

bool has_scheme(const std::string& given) {
  return includes(given,
                  Pattern{R"(^\s*([a-z][a-z0-9+.-]*://|(about|data|blob|file|chrome|view-source):))", "i"});
}

// "shop.example/cart" and "localhost:3000" do; "cart.html" and "orders/7" do not.
bool starts_with_host(const std::string& given) {
  const std::string first = given.substr(0, given.find_first_of("/?#"));
  return !includes(first, Pattern{R"(\.(x?html?|php|aspx?|jsp|svg|txt|json|xml|pdf)$)", "i"}) &&
         includes(first,
                  Pattern{R"(^(localhost|\[[0-9a-f:.]+\]|[^.:\s]+(\.[^.:\s]+)+)(:\d+)?$|^[\w-]+:\d+$)", "i"});
}

}  // namespace

Result<std::string> address_of(const StepRun& run, const std::string& given) {
  if (has_scheme(given)) return given;
  const size_t suffix = std::min(given.find_first_of("?#"), given.size());
  const std::filesystem::path file = run.input_path(given.substr(0, suffix));
  const std::string& base = run.context.options().base_url;
  std::error_code problem;
  if (require_privilege(Privilege::file_urls) && is_regular_file(file, problem) &&
      (base.empty() || !given.starts_with('/'))) {
    return net::file_url(file) + given.substr(suffix);
  }
  if (const auto typed = starts_with_host(given) ? net::parse_typed_url(given) : std::nullopt)
    return typed->text();
  if (base.empty()) {
    return usage_error(fmt::format("{} is not a URL, and there is no file {}", quote(given), file.string()),
                       {"a path on a site needs --base-url"});
  }
  auto root = net::parse_typed_url(base);
  if (!root) return usage_error(fmt::format("the base URL {} is not a URL", quote(base)));
  // A path is under the base, also when that has a path of its own.
  if (!root->path.ends_with('/')) root->path += '/';
  const auto url =
      net::resolve_url(*root, "./" + given.substr(std::min(given.find_first_not_of('/'), given.size())));
  if (!url) return usage_error(quote(given) + " is not a path");
  return url->text();
}

void revive(Context& context, protocol::Tab& tab) {
  context.driver().locked([&] { tab.is_crashed = false; });
  if (!std::exchange(context.is_hung, false)) return;
  context.driver().tell(tab, TabCommand::stop_script);
}

Result<void> navigate(Context& context, const TabPtr& tab, const std::string& url, const Deadline& deadline) {
  HAG_TRY(require_loadable(url));
  auto& driver = context.driver();
  if (tab != driver.locked([&] { return context.state().hidden_tab; })) {
    if (const auto parsed = net::parse_url(url); parsed && parsed->scheme == "file")
      HAG_TRY(context.instance().host()->require_visible(net::percent_decode(parsed->path)));
    HAG_TRY(note_opening(context, url));
  }
  revive(context, *tab);
  const int moves = HAG_TRY(context.state_of(top_of(tab))).moves;
  const Result<protocol::NavigationStart> reply = driver.navigate(*tab, url, deadline);
  if (!reply && reply.error().code == ErrorCode::timed_out) {
    driver.tell(*tab, TabCommand::stop_loading);
    return did_not_load(url, false, deadline);
  }
  if (!reply && reply.error().code == ErrorCode::refused)
    return failure(quote(url) + " is not a URL that the browser can open");
  const protocol::NavigationStart started = HAG_TRY(reply);
  if (started.is_download) return {};
  const std::string& error = started.error;
  if (!started.brings_document) return check_load(url, error);

  // The reply can come before the news of the document.
  const std::string& loader = started.loader;
  const auto has_arrived = [&] {
    const protocol::Frame& top = tab->frames[tab->id];
    if (tab->is_closed || tab->is_crashed) return true;
    return loader.empty() ? top.moves != moves : std::ranges::find(top.loaders, loader) != top.loaders.end();
  };
  const Result<void> arrived = driver.wait_until(has_arrived, deadline);
  if (error == "net::ERR_FILE_NOT_FOUND" && is_remote(context))
    return failure("the remote browser's machine has no " + url,
                   {"serve the file from an address that it can reach"});
  HAG_TRY(check_load(url, error));
  HAG_TRY(arrived);
  return finish_navigation(context, top_of(tab), moves, deadline);
}

}  // namespace hag::browser
