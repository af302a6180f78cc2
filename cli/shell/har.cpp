#include "cli/shell/har.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <cmath>

#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/http.hpp"
#include "runtime/net/url.hpp"
#include "runtime/secrets/names.hpp"

namespace hag::cli::shell {
namespace {

using browser::NetworkEntry;
using Fields = Value::Object;

constexpr const char* stars = "***";
constexpr int unknown = -1;

bool names_credential(std::string_view name) {
  return looks_secret(name, Suspicion::wire);
}

// name=value pairs, as in a query, a fragment or a form.
std::string mask_pairs(const std::string& text) {
  static const RE2 pair(R"(([^?#&;=]*)=([^#&]*))", RE2::Latin1);
  std::string masked;
  const char* done = text.data();
  re2::StringPiece rest = text;
  for (re2::StringPiece name, value; RE2::FindAndConsume(&rest, pair, &name, &value);) {
    // A value may be an address with pairs of its own.
    const std::string inner = net::percent_decode({value.data(), value.size()});
    static const RE2 inner_name(R"([?&#]([^?#&=]*)=)");
    bool is_hidden = names_credential(net::percent_decode({name.data(), name.size()}));
    re2::StringPiece inside = inner;
    for (std::string one; !is_hidden && RE2::FindAndConsume(&inside, inner_name, &one);)
      is_hidden = names_credential(one);
    if (!is_hidden || value.empty()) continue;
    masked.append(done, value.data()).append(stars);
    done = value.data() + value.size();
  }
  return masked.append(done, text.data() + text.size());
}

std::string mask_address(std::string url) {
  static const RE2 user(R"(^(\w+://)[^/?#]*@)");
  RE2::Replace(&url, user, R"(\1)");
  const size_t pairs = std::min(url.find_first_of("?#;"), url.size());
  return url.substr(0, pairs) + mask_pairs(url.substr(pairs));
}

// Browsers leave characters in an address that the schema's `uri` does not allow.
std::string as_uri(const std::string& url) {
  static const RE2 stray_percent("%([^0-9a-fA-F]|[0-9a-fA-F][^0-9a-fA-F]|[0-9a-fA-F]?$)");
  const size_t path = std::min(url.find('/', url.find("//") + 2), url.size());
  std::string rest = net::percent_encode(url.substr(path), "!$&'()*+,;=:@/?%");
  while (RE2::GlobalReplace(&rest, stray_percent, R"(%25\1)") > 0) continue;
  return url.substr(0, path) + rest;
}

Value mask_fields(Value value) {
  if (value.is(Value::Type::list)) {
    for (Value& item : value.edit_list()) item = mask_fields(std::move(item));
  } else if (value.is(Value::Type::object)) {
    for (auto& [name, field] : value.edit_object())
      field = names_credential(name) && !field.is_null() ? stars : mask_fields(std::move(field));
  }
  return value;
}

std::string mask_parts(const std::string& body) {
  static const RE2 head(
      R"re((?i)content-disposition: form-data; name="([^"]*)"[^\r]*(?:\r\n[^\r]+)*\r\n\r\n)re", RE2::Latin1);
  const std::string boundary = "\r\n" + body.substr(0, body.find('\r'));
  std::string masked;
  size_t done = 0;
  re2::StringPiece rest = body;
  for (std::string name; RE2::FindAndConsume(&rest, head, &name);) {
    const size_t start = body.size() - rest.size();
    if (!names_credential(name) || start < done) continue;
    masked.append(body, done, start - done).append(stars);
    done = std::min(body.find(boundary, start), body.size());
  }
  return masked.append(body, done);
}

std::string mask_body(const std::string& body, const std::string& type) {
  if (type.starts_with("application/x-www-form-urlencoded") && !body.starts_with('{'))
    return mask_pairs(body);
  if (type.starts_with("multipart/form-data")) return mask_parts(body);
  // Pages often send JSON under another type.
  const Result<Value> json = parse_value(body);
  if (!json) return type.starts_with("text/plain") ? mask_pairs(body) : body;
  const Value masked = mask_fields(*json);
  return masked == *json ? body : dump_value(masked);
}

Value::List header_list(const NetworkEntry::Headers& headers) {
  Value::List list;
  for (const auto& [name, value] : headers) {
    list.emplace_back(
        Fields{{"name", name}, {"value", names_credential(name) ? stars : mask_address(value)}});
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
  const std::string url = as_uri(mask_address(entry.url));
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
  request.emplace_back("postData", Fields{{"mimeType", type}, {"text", mask_body(entry.request_body, type)}});
  return request;
}

Value content_part(const NetworkEntry& entry) {
  static const RE2 utf8(R"([^\x00]*)");
  Fields content = {{"size", entry.body_bytes}, {"mimeType", entry.mime_type}};
  if (!entry.body) return content;
  const bool is_text = RE2::FullMatch(*entry.body, utf8);
  content.emplace_back("text", is_text ? mask_body(*entry.body, entry.mime_type) : to_base64(*entry.body));
  if (!is_text) content.emplace_back("encoding", "base64");
  return content;
}

Value response_part(const NetworkEntry& entry) {
  Fields response = {{"status", entry.status},
                     {"statusText", entry.status_text},
                     {"httpVersion", version_of(entry)},
                     {"cookies", Value::List()},
                     {"headers", header_list(entry.response_headers)},
                     {"content", content_part(entry)},
                     {"redirectURL", mask_address(net::header_value(entry.response_headers, "location"))},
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
