#include "runtime/browser/logs.hpp"

#include <algorithm>

#include "runtime/browser/context/context.hpp"
#include "runtime/core/globs.hpp"
#include "runtime/core/text.hpp"

namespace hag::browser {
namespace {

using protocol::Logs;

void mask_headers(NetworkEntry::Headers& headers, const Secrets& secrets) {
  for (auto& [name, value] : headers) {
    const std::string lower = lower_ascii(name);
    value = lower.ends_with("authorization") || lower.ends_with("cookie") ? "***" : secrets.mask(value);
  }
}

}  // namespace

void keep_logs(Page& page, LogChoice choice) {
  Context& context = page.context();
  const bool starts_console = context.driver().locked([&] {
    std::shared_ptr<Logs>& logs = context.state().logs;
    if (!logs) logs = std::make_shared<Logs>(Logs{.secrets = page.options().secrets});
    const LogChoice kept = logs->choice;
    logs->choice = {kept.console || choice.console, kept.network || choice.network || choice.bodies,
                    kept.bodies || choice.bodies, kept.insists || choice.insists};
    return choice.console && (!kept.console || (choice.insists && !kept.insists));
  });
  if (starts_console) context.driver().apply(context.state(), protocol::Setting::console);
}

void drop_network_log(Page& page) {
  Context& context = page.context();
  if (!context.state().logs) return;
  context.driver().locked([&] {
    Logs& logs = *context.state().logs;
    logs.choice.network = logs.choice.bodies = false;
    logs.network.clear();
    logs.in_flight.clear();
    logs.network_bytes = logs.requests_seen = 0;
  });
}

std::vector<ConsoleEntry> console_log(Page& page) {
  Context& context = page.context();
  if (!context.state().logs) return {};
  std::vector<ConsoleEntry> entries = context.driver().locked([&] {
    return std::vector(context.state().logs->console.begin(), context.state().logs->console.end());
  });
  for (ConsoleEntry& entry : entries) {
    for (std::string* text : {&entry.text, &entry.url}) *text = page.options().secrets.mask(*text);
  }
  return entries;
}

std::vector<NetworkEntry> network_log(Page& page) {
  Context& context = page.context();
  std::vector<NetworkEntry> entries;
  if (!context.state().logs) return entries;
  context.driver().locked([&] {
    for (const Logs::Entry& entry : context.state().logs->network) entries.push_back(*entry);
  });
  const Secrets& secrets = page.options().secrets;
  for (NetworkEntry& entry : entries) {
    for (std::string* text : {&entry.url, &entry.request_body, &entry.status_text})
      *text = secrets.mask(*text);
    if (entry.body) entry.body = secrets.mask(*entry.body);
    mask_headers(entry.request_headers, secrets);
    mask_headers(entry.response_headers, secrets);
  }
  return entries;
}

Result<std::vector<NetworkEntry>> requests_to(Page& page, const Text& url) {
  keep_logs(page, {.network = true});
  std::vector<NetworkEntry> entries;
  const bool is_whole = page.context().driver().locked([&] {
    const Logs& logs = *page.context().state().logs;
    for (const Logs::Entry& entry : logs.network) {
      if (entry->type != "Preflight" && url_matches(entry->url, url)) entries.push_back(*entry);
    }
    return logs.network.size() == logs.requests_seen;
  });
  if (is_whole) return entries;
  return failure("this test has made more requests than its log keeps, so the list would not be whole",
                 {"split the test, or use wait_for_request(…)"});
}

Result<std::optional<NetworkEntry>> next_request(Page& page, const Text& url, const std::string& method,
                                                 Duration within) {
  keep_logs(page, {.network = true});
  Context& context = page.context();
  std::optional<NetworkEntry> found;
  size_t last_seen = 0;
  const auto has_come = [&] {
    auto& log = context.state().logs->network;
    for (auto at = std::ranges::upper_bound(log, last_seen, {}, &Logs::Request::number); at != log.end();
         ++at) {
      Logs::Request& request = **at;
      last_seen = request.number;
      if (request.was_given || request.type == "Preflight" || (!method.empty() && request.method != method) ||
          !url_matches(request.url, url)) {
        continue;
      }
      request.was_given = true;
      found = request;
      return true;
    }
    return false;
  };
  const Result<void> waited = context.driver().wait_until(has_come, context.deadline(within));
  if (!waited && waited.error().code != ErrorCode::timed_out) return tl::unexpected(waited.error());
  return found;
}

}  // namespace hag::browser
