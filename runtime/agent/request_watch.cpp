#include "runtime/agent/request_watch.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "runtime/browser/context/context.hpp"
#include "runtime/browser/logs.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::agent {
namespace {

using protocol::NetworkEntry;

bool is_for_page_or_data(const NetworkEntry& request) {
  return request.type == "Document" || request.type == "Fetch" || request.type == "XHR";
}

bool is_write(const NetworkEntry& request) {
  return request.method != "GET" && request.method != "HEAD" && is_for_page_or_data(request);
}

// "" if it went well, was called off, or only found that something is not there.
std::string fault_of(const NetworkEntry& request) {
  const bool is_absent = !is_write(request) && (request.status == 404 || request.status == 410);
  if (request.status >= 400) return is_absent ? "" : fmt::format("status {}", request.status);
  const bool is_called_off =
      request.error.ends_with("ERR_ABORTED") || request.error.find("BLOCKED_BY_CLIENT") != std::string::npos;
  return is_called_off ? "" : request.error;
}

// "example.com" for "api.example.com".
std::string site_of(const std::string& address) {
  static const RE2 subdomains(R"(^.*\.([^.]+\.[^.\d][^.]*)$)");
  std::string host = net::parse_url(address).value_or(net::Url()).host;
  RE2::Replace(&host, subdomains, R"(\1)");
  return host;
}

// Analytics and advertisements come from other sites, and do not act for the user.
bool is_of_site(const NetworkEntry& request, const std::string& site) {
  return site_of(request.url) == site || std::ranges::any_of(request.request_headers, [](const auto& header) {
           return lower_ascii(header.first) == "authorization";
         });
}

std::string route_of(const NetworkEntry& request, const Secrets& secrets) {
  static const RE2 number(R"([0-9a-f-]{16,}|\d+)");
  std::string path = conceal(secrets, net::parse_url(request.url).value_or(net::Url()).path);
  RE2::GlobalReplace(&path, number, "#");
  return fmt::format("{} {}", request.method, path);
}

// Calls `visit` with each request that the log still has, from the one with that number on, and its number.
template <class Visit>
void visit_requests(Page& page, size_t begin, const Visit& visit) {
  browser::Context& context = page.context();
  context.driver().locked([&] {
    const protocol::Logs& logs = *context.state().logs;
    const size_t dropped = logs.requests_seen - logs.network.size();
    for (size_t number = std::max(begin, dropped); number < logs.requests_seen; ++number)
      visit(*logs.network[number - dropped], number);
  });
}

}  // namespace

RequestWatch::RequestWatch(Page& page)
    : page_(page), owns_log_(!page.context().state().logs || !page.context().state().logs->choice.network) {
  browser::keep_logs(page, {.network = true});
  first_ = requests_seen();
}

RequestWatch::~RequestWatch() {
  if (owns_log_) browser::drop_network_log(page_);
}

bool RequestWatch::is_on_posted_page() const {
  bool is_posted = false;
  visit_requests(page_, 0, [&](const NetworkEntry& request, size_t /*number*/) {
    if (request.type == "Document") is_posted = request.method == "POST";
  });
  return is_posted;
}

size_t RequestWatch::requests_seen() const {
  browser::Context& context = page_.context();
  return context.driver().locked([&] { return context.state().logs->requests_seen; });
}

RequestWatch::Tally RequestWatch::tally(size_t begin, size_t end) const {
  Tally tally;
  visit_requests(page_, begin, [&](const NetworkEntry& request, size_t number) {
    if (number >= end || !is_write(request)) return;
    ++tally.writes;
    // After an error of the server's own, there is no telling what it had done.
    if (request.status >= 400 && request.status < 500) ++tally.refused;
    if (!request.is_finished) ++tally.open;
  });
  return tally;
}

std::vector<RequestWatch::Fault> RequestWatch::faults() const {
  const Secrets& secrets = page_.options().secrets;
  std::vector<std::pair<NetworkEntry, Fault>> failed;
  visit_requests(page_, first_, [&](const NetworkEntry& request, size_t /*number*/) {
    if (!is_for_page_or_data(request)) return;
    if (std::string outcome = fault_of(request); !outcome.empty()) {
      failed.push_back({request, {route_of(request, secrets), std::move(outcome)}});
    } else if (request.status > 0 && !failed.empty()) {
      const std::string route = route_of(request, secrets);
      for (auto& one : failed) one.second.is_mended = one.second.is_mended || one.second.route == route;
    }
  });
  if (failed.empty()) return {};
  const std::string site = site_of(page_.read({Query::Kind::url}).value_or(Value()).text_or_empty());
  std::vector<Fault> faults;
  for (auto& [request, fault] : failed) {
    if (is_of_site(request, site)) faults.push_back(std::move(fault));
  }
  return faults;
}

}  // namespace hag::agent
