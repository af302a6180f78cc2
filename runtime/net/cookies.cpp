#include "runtime/net/cookies.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <chrono>
#include <map>

#include "runtime/core/text.hpp"

namespace hag::net {
namespace {

using CookieAttributes = std::map<std::string, std::string>;

bool is_secure_origin(const Url& url) {
  return url.scheme == "https" || url.is_loopback();
}

bool is_in_domain(const std::string& host, const std::string& domain) {
  static const RE2 address(R"([\d.]+|\[.*)");
  return host == domain || (host.ends_with("." + domain) && !RE2::FullMatch(host, address));
}

bool is_cookie_for(const Value& cookie, const Url& url) {
  const std::string& domain = cookie["domain"].text_or_empty();
  const std::string& path = cookie["path"].text_or_empty();
  const std::optional<Url> partition = parse_url(cookie["partitionKey"].text_or_empty());
  return (domain.starts_with('.') ? is_in_domain(url.host, domain.substr(1)) : url.host == domain) &&
         (url.path == path || url.path.starts_with(path.ends_with('/') ? path : path + "/")) &&
         (!cookie["secure"].is_true() || is_secure_origin(url)) &&
         (!partition || is_in_domain(url.host, partition->host));
}

// With no "=", all of it is the name.
std::pair<std::string, std::string> name_and_value(std::string_view part) {
  const size_t sign = std::min(part.find('='), part.size());
  return {std::string(trimmed(part.substr(0, sign))),
          std::string(trimmed(part.substr(std::min(sign + 1, part.size()))))};
}

CookieAttributes attributes_in(std::string_view header) {
  CookieAttributes attributes;
  for (size_t start = header.find(';'); start != std::string_view::npos;) {
    const size_t end = header.find(';', ++start);
    auto [name, value] = name_and_value(header.substr(start, end - start));
    attributes[lower_ascii(name)] = std::move(value);
    start = end;
  }
  return attributes;
}

// Such as "Wed, 21 Oct 2026 07:28:00 GMT" and "Thursday, 01-Jan-70 00:00:01 GMT".
std::optional<double> cookie_date(const std::string& text) {
  static const RE2 form(R"((\d\d?)[ -]([a-z]{3})[a-z]*[ -](\d{2,4}) (\d\d?):(\d\d?):(\d\d?))");
  int day = 0;
  std::string month;
  int year = 0;
  int hour = 0;
  int minute = 0;
  int second = 0;
  if (!RE2::PartialMatch(lower_ascii(text), form, &day, &month, &year, &hour, &minute, &second))
    return std::nullopt;
  const size_t place = std::string_view("jan feb mar apr may jun jul aug sep oct nov dec").find(month);
  if (place == std::string_view::npos) return std::nullopt;
  if (year < 100) year += year < 70 ? 2000 : 1900;
  const std::chrono::sys_days date = std::chrono::year(year) / static_cast<int>(place / 4 + 1) / day;
  return std::chrono::duration<double>(date.time_since_epoch()).count() + (hour * 60 + minute) * 60 + second;
}

// In seconds since 1970, or null for the session. The browser would take 0 or less for the session too.
Value cookie_expiry(CookieAttributes& attributes) {
  if (double age = 0; RE2::FullMatch(attributes["max-age"], R"((-?\d+))", &age))
    return age <= 0
               ? 1
               : std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count() +
                     age;
  const std::optional<double> date = cookie_date(attributes["expires"]);
  return date ? Value(std::max(*date, 1.0)) : Value();
}

Value cookie_policy(const std::string& given) {
  for (const char* known : {"Strict", "Lax", "None"}) {
    if (lower_ascii(given) == lower_ascii(known)) return known;
  }
  return {};
}

}  // namespace

std::string cookie_header(Value::List jar, const Url& url) {
  std::erase_if(jar, [&](const Value& cookie) { return !is_cookie_for(cookie, url); });
  std::ranges::stable_sort(jar, std::greater(),
                           [](const Value& cookie) { return cookie["path"].text_or_empty().size(); });
  std::string header;
  for (const Value& cookie : jar) {
    const std::string& name = cookie["name"].text_or_empty();
    header +=
        (header.empty() ? "" : "; ") + name + (name.empty() ? "" : "=") + cookie["value"].text_or_empty();
  }
  return header;
}

std::optional<Value> cookie_set_by(std::string_view header, const Url& url) {
  const std::string_view first = header.substr(0, header.find(';'));
  auto [name, value] = name_and_value(first);
  if (first.find('=') == std::string_view::npos) std::swap(name, value);
  CookieAttributes attributes = attributes_in(header);
  const bool is_secure = attributes.contains("secure");
  std::string domain = lower_ascii(attributes["domain"]);
  if (domain.starts_with('.')) domain.erase(0, 1);
  if ((is_secure && !is_secure_origin(url)) || (!domain.empty() && !is_in_domain(url.host, domain)))
    return std::nullopt;
  const std::string folder = url.path.substr(0, std::max<size_t>(url.path.rfind('/'), 1));
  return Value::Object{{"name", name},
                       {"value", value},
                       {"domain", domain.empty() ? url.host : "." + domain},
                       {"path", attributes["path"].starts_with('/') ? attributes["path"] : folder},
                       {"expires", cookie_expiry(attributes)},
                       {"httpOnly", attributes.contains("httponly")},
                       {"secure", is_secure},
                       {"sameSite", cookie_policy(attributes["samesite"])}};
}

}  // namespace hag::net
