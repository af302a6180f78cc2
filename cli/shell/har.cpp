#include "cli/shell/har.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <cmath>

#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/credentials.hpp"
#include "runtime/net/http.hpp"
#include "runtime/net/url.hpp"

namespace hag::cli::shell {
namespace {

using browser::NetworkEntry;
using Fields = Value::Object;

constexpr int unknown = -1;

// Browsers leave characters in an address that the schema's `uri` does not allow.
std::string as_uri(const std::string& url) {
  static const RE2 stray_percent("%([^0-9a-fA-F]|[0-9a-fA-F][^0-9a-fA-F]|[0-9a-fA-F]?$)");
  const size_t path = std::min(url.find('/', url.find("//") + 2), url.size());
  std::string rest = net::percent_encode(url.substr(path), "!$&'()*+,;=:@/?%");
  while (RE2::GlobalReplace(&rest, stray_percent, R"(%25\1)") > 0) continue;
  return url.substr(0, path) + rest;
}

Value::List header_list(const NetworkEntry::Headers& headers) {
  Value::List list;
  for (const auto& [name, value] : headers) {
    list.emplace_back(Fields{{"name", name}, {"value", net::mask_header(name, value)}});
  }
  return list;
}

Value::List query_list(const std::string& url) {
  static const RE2 pair("[?&]([^&=]*)=?([^&]*)");
  const auto decoded = [](std::string text) {
    std::ranges::replace(text, '+', ' ');
    return net::percent_decode(text);
  };
  Value::List list;
  re2::StringPiece rest = url;
  rest.remove_prefix(std::min(url.find('?'), url.size()));
  for (std::string name, value; RE2::Consume(&rest, pair, &name, &value);)
    list.emplace_back(Fields{{"name", decoded(name)}, {"value", decoded(value)}});
  return list;
}

std::string version_of(const NetworkEntry& entry) {
  static const std::map<std::string, std::string> names = {
      {"http/1.0", "HTTP/1.0"}, {"http/1.1", "HTTP/1.1"}, {"h2", "HTTP/2.0"}, {"h3", "HTTP/3.0"}};
  return names.contains(entry.protocol) ? names.at(entry.protocol) : entry.protocol;
}

Value request_part(const NetworkEntry& entry) {
  const std::string url = as_uri(net::mask_address(entry.url));
  Fields request = {{"method", entry.method},
                    {"url", url},
                    {"httpVersion", version_of(entry)},
                    {"cookies", Value::List()},
                    {"headers", header_list(entry.request_headers)},
                    {"queryString", query_list(url)},
                    {"headersSize", unknown},
                    {"bodySize", entry.request_body.size()}};
  if (entry.request_body.empty()) return request;
  const std::string type = net::header_value(entry.request_headers, "content-type");
  request.emplace_back("postData",
                       Fields{{"mimeType", type}, {"text", net::mask_body(entry.request_body, type)}});
  return request;
}

Value content_part(const NetworkEntry& entry) {
  static const RE2 utf8(R"([^\x00]*)");
  Fields content = {{"size", entry.body_bytes}, {"mimeType", entry.mime_type}};
  if (!entry.body) return content;
  const bool is_text = RE2::FullMatch(*entry.body, utf8);
  content.emplace_back("text",
                       is_text ? net::mask_body(*entry.body, entry.mime_type) : to_base64(*entry.body));
  if (!is_text) content.emplace_back("encoding", "base64");
  return content;
}

Value response_part(const NetworkEntry& entry) {
  Fields response = {
      {"status", entry.status},
      {"statusText", entry.status_text},
      {"httpVersion", version_of(entry)},
      {"cookies", Value::List()},
      {"headers", header_list(entry.response_headers)},
      {"content", content_part(entry)},
      {"redirectURL", net::mask_address(net::header_value(entry.response_headers, "location"))},
      {"headersSize", unknown},
      {"bodySize", unknown},
      {"_transferSize", entry.transferred_bytes}};
  if (!entry.error.empty()) response.emplace_back("_error", entry.error);
  return response;
}

double to_microsecond(double milliseconds) {
  return std::round(std::max(milliseconds, 0.0) * 1000) / 1000;
}

Fields timings_part(const NetworkEntry& entry) {
  using Phase = protocol::Timing::Phase;
  const protocol::Timing timing = entry.timing.value_or(protocol::Timing{entry.started});
  const auto length = [](Phase phase, double otherwise) {
    return phase.start < 0 ? otherwise : to_microsecond(phase.end - phase.start);
  };
  double first = 0;
  for (const Phase phase : {timing.send, timing.connect, timing.dns})
    first = phase.start < 0 ? first : phase.start;
  return {{"blocked", to_microsecond((timing.origin - entry.started) * 1000 + first)},
          {"dns", length(timing.dns, unknown)},
          {"connect", length(timing.connect, unknown)},
          {"ssl", length(timing.tls, unknown)},
          {"send", length(timing.send, 0)},
          {"wait", length({timing.send.end, timing.head_received}, 0)},
          {"receive",
           to_microsecond((entry.ended - timing.origin) * 1000 - std::max(timing.head_received, 0.0))}};
}

Value entry_part(const NetworkEntry& entry) {
  const Fields timings = timings_part(entry);
  double total = 0;
  // The time of `ssl` is part of `connect`.
  for (const auto& [name, time] : timings) total += name == "ssl" ? 0 : std::max(time.as_number(), 0.0);
  const auto second = std::chrono::floor<std::chrono::seconds>(entry.time);
  const std::string started =
      fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(std::chrono::system_clock::to_time_t(second)),
                  std::chrono::floor<Duration>(entry.time - second).count());
  Fields fields = {{"startedDateTime", started},
                   {"time", to_microsecond(total)},
                   {"request", request_part(entry)},
                   {"response", response_part(entry)},
                   {"cache", Fields()},
                   {"timings", timings},
                   {"_resourceType", lower_ascii(entry.type)}};
  std::string address = entry.server_address;
  std::erase_if(address, [](char c) { return c == '[' || c == ']'; });
  if (!address.empty()) fields.emplace_back("serverIPAddress", address);
  return fields;
}

}  // namespace

Value as_har(std::span<const NetworkEntry> entries) {
  Value::List listed;
  std::ranges::transform(entries, std::back_inserter(listed), entry_part);
  const Fields creator = {{"name", "hag"}, {"version", HAG_VERSION}};
  return Fields{{"log", Fields{{"version", "1.2"}, {"creator", creator}, {"entries", std::move(listed)}}}};
}

}  // namespace hag::cli::shell
