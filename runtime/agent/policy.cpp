#include "runtime/agent/policy.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "runtime/core/text.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::agent {
namespace {

bool is_web(const net::Url& url) {
  return url.scheme == "http" || url.scheme == "https";
}

bool is_trusted(const Policy& policy, const net::Url& url) {
  if (url.scheme == "file") return !policy.local_folder.empty();
  return is_web(url) && (is_listed(url, policy.named_hosts) || is_listed(url, policy.allowed_hosts));
}

std::filesystem::path local_path(const net::Url& url) {
  std::error_code ignored;  // It leaves an empty path, which is in no folder.
  return std::filesystem::weakly_canonical(net::percent_decode(url.path), ignored);
}

bool is_local_page(const net::Url& url, const std::filesystem::path& folder) {
  const std::filesystem::path path = local_path(url);
  const bool is_page = path.extension() == ".html" || path.extension() == ".htm";
  return is_page && url.host.empty() && !folder.empty() && path.native().starts_with((folder / "").native());
}

}  // namespace

bool is_listed(const net::Url& url, const std::vector<std::string>& hosts) {
  return std::ranges::any_of(hosts, [&](std::string_view entry) {
    static const RE2 has_port(R"(:\d+/?$)");
    const bool is_wild = entry.starts_with("*.");
    entry.remove_prefix(is_wild ? 2 : 0);
    const auto listed = net::parse_url(
        entry.find("://") == std::string_view::npos ? "http://" + std::string(entry) : std::string(entry));
    if (!listed || (RE2::PartialMatch(std::string(entry), has_port) && listed->port != url.port))
      return false;
    return is_wild ? url.host.ends_with("." + listed->host) : url.host == listed->host;
  });
}

void Policy::start_on(std::string_view url) {
  const auto start = net::parse_url(url);
  if (start && start->scheme == "file") local_folder = local_path(*start).parent_path();
}

Result<void> Policy::may_load(std::string_view url) const {
  const auto target = net::parse_url(url);
  if (!target || !(is_web(*target) || (target->scheme == "file" && is_local_page(*target, local_folder)))) {
    return failure("a model may open only http and https addresses");
  }
  if (is_web(*target) && !allowed_hosts.empty() && !is_listed(*target, allowed_hosts)) {
    return failure(fmt::format("{} is not among the allowed hosts", target->host));
  }
  if (!is_trusted(*this, *target) && holds_secret(secrets, url)) {
    return failure("a secret may be sent only to a host that the script or its settings name");
  }
  return {};
}

Result<void> Policy::may_enter(std::string_view origin, std::string_view text) const {
  const auto place = net::parse_url(origin);
  if ((place && is_trusted(*this, *place)) || !holds_secret(secrets, text)) return {};
  return failure(
      fmt::format("a secret may not be typed on {}, which neither the script nor its settings name", origin),
      {"if that host can be trusted with it, add it to `allowed_hosts`"});
}

bool is_paste(std::string_view key) {
  static const RE2 paste(R"((?i)paste|insert|numpad0|\+\s*(key)?v\b)");
  return RE2::PartialMatch(std::string(key), paste);
}

bool leaves_text_alone(std::string_view key) {
  const std::string name = lower_ascii(key);
  return name == "enter" || name == "tab" || name == "shift+tab" || name == "escape";
}

}  // namespace hag::agent
