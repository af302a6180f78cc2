#include "runtime/net/url.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "runtime/core/text.hpp"
#include "runtime/core/working_folder.hpp"

namespace hag::net {
namespace {

constexpr auto nowhere = std::string_view::npos;
constexpr std::string_view digits = "0123456789";
constexpr std::string_view kept_in_path = "!$%&'()*+,/:;=@[]|";
constexpr std::string_view kept_in_query = "!#$%&'()*+,/:;=?@[\\]^`{|}";

int default_port(std::string_view scheme) {
  if (scheme == "http" || scheme == "ws") return 80;
  if (scheme == "https" || scheme == "wss") return 443;
  return scheme == "ftp" ? 21 : 0;
}

// The schemes in which a backslash is a slash, and which always have an authority.
bool is_special(std::string_view scheme) {
  return default_port(scheme) != 0 || scheme == "file";
}

std::string without_blanks(std::string_view text) {
  const auto is_blank = [](unsigned char byte) { return byte <= ' '; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  std::string kept(text);
  std::erase_if(kept, [](char byte) { return byte == '\t' || byte == '\n' || byte == '\r'; });
  return kept;
}

// Removes the scheme and its colon from `text`, if it has one.
std::string take_scheme(std::string& text) {
  const auto end = std::find_if_not(text.begin(), text.end(), [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '+' || byte == '-' || byte == '.';
  });
  if (end == text.end() || *end != ':' || std::isalpha(static_cast<unsigned char>(text[0])) == 0) return {};
  std::string scheme = lower_ascii(std::string(text.begin(), end));
  text.erase(text.begin(), end + 1);
  return scheme;
}

// Removes `mark` and all that follows it from `text`.
std::string take_from(std::string& text, char mark) {
  const size_t at = std::min(text.find(mark), text.size());
  std::string rest = text.substr(at);
  text.resize(at);
  return rest;
}

std::optional<std::string> canonical_host(std::string_view written) {
  std::array<char, INET6_ADDRSTRLEN> address{};
  if (written.starts_with('[') && written.ends_with(']')) {
    in6_addr six{};
    if (inet_pton(AF_INET6, std::string(written.substr(1, written.size() - 2)).c_str(), &six) != 1) return {};
    return fmt::format("[{}]", inet_ntop(AF_INET6, &six, address.data(), address.size()));
  }
  std::string host = lower_ascii(percent_decode(written));
  const auto is_forbidden = [](unsigned char byte) {
    return byte <= ' ' || std::string_view("#%/:<>?@[\\]^|\x7f").find(static_cast<char>(byte)) != nowhere;
  };
  if (std::ranges::any_of(host, is_forbidden)) return {};
  // 0x7f.1 and 2130706433 are both 127.0.0.1.
  in_addr four{};
  if (inet_aton(host.c_str(), &four) != 0) return inet_ntop(AF_INET, &four, address.data(), address.size());
  return host;
}

bool set_authority(Url& url, std::string_view authority) {
  url.has_authority = true;
  url.credentials.clear();
  if (const size_t at = authority.rfind('@'); at != nowhere) {
    url.credentials = percent_encode(authority.substr(0, at), "!$%&'()*+,:");
    authority.remove_prefix(at + 1);
  }
  url.port = default_port(url.scheme);
  if (const size_t colon = authority.rfind(':'); colon != nowhere && !authority.ends_with(']')) {
    const std::string_view port = authority.substr(colon + 1);
    if (port.find_first_not_of(digits) != nowhere) return false;
    if (!port.empty() && std::from_chars(port.begin(), port.end(), url.port).ec != std::errc()) return false;
    authority = authority.substr(0, colon);
  }
  const auto host = canonical_host(authority);
  url.host = host.value_or("");
  return host && url.port <= 65535 && (!url.host.empty() || default_port(url.scheme) == 0);
}

// `path` starts with a slash, or is empty.
std::string without_dot_segments(std::string_view path) {
  std::string kept;
  while (!path.empty()) {
    const std::string_view segment = path.substr(0, path.find('/', 1));
    path.remove_prefix(segment.size());
    const std::string plain = percent_decode(segment);
    if (plain == "/.." && !kept.empty()) kept.resize(kept.rfind('/'));
    if (plain != "/.." && plain != "/.") {
      kept += segment;
    } else if (path.empty()) {
      kept += '/';
    }
  }
  return kept;
}

// Applies a reference with no scheme to `url`, which may itself be only a scheme.
std::optional<Url> follow(Url url, std::string rest) {
  url.fragment = percent_encode(take_from(rest, '#'), kept_in_query);
  const std::string query = percent_encode(take_from(rest, '?'), kept_in_query);
  if (!rest.empty() || !query.empty()) url.query = query;
  if (is_special(url.scheme)) std::ranges::replace(rest, '\\', '/');

  const bool needs_host = default_port(url.scheme) != 0;
  if (rest.starts_with("//") || (needs_host && !url.has_authority)) {
    rest.erase(0, needs_host ? rest.find_first_not_of('/') : 2);
    url.path = take_from(rest, '/');
    if (!set_authority(url, rest)) return {};
  } else if (!url.has_authority && url.scheme != "file") {
    url.path += rest;
    return url;
  } else if (rest.starts_with('/')) {
    url.path = rest;
  } else if (!rest.empty()) {
    url.path = url.path.substr(0, url.path.rfind('/')) + "/" + rest;
  }
  url.has_authority = true;
  url.path = percent_encode(without_dot_segments(url.path), kept_in_path);
  if (url.path.empty() && is_special(url.scheme)) url.path = "/";
  return url;
}

bool is_ipv4(const std::string& host) {
  return !host.empty() && host.find_first_not_of("0123456789.") == nowhere;
}

}  // namespace

std::string Url::authority() const {
  return port == default_port(scheme) ? host : fmt::format("{}:{}", host, port);
}

std::string Url::origin() const {
  return has_authority ? scheme + "://" + authority() : scheme + ":";
}

std::string Url::bare_host() const {
  return host.starts_with('[') ? host.substr(1, host.size() - 2) : host;
}

bool Url::is_loopback() const {
  return host == "localhost" || host.ends_with(".localhost") || host == "[::1]" ||
         (is_ipv4(host) && (host.starts_with("127.") || host == "0.0.0.0"));
}

std::string Url::text() const {
  const std::string start = credentials.empty() ? origin() : scheme + "://" + credentials + "@" + authority();
  return start + path + query + fragment;
}

std::optional<Url> parse_url(std::string_view text) {
  std::string rest = without_blanks(text);
  Url url{.scheme = take_scheme(rest)};
  if (url.scheme.empty()) return {};
  return follow(std::move(url), std::move(rest));
}

std::optional<Url> parse_typed_url(std::string_view text) {
  const std::string whole = without_blanks(text);
  std::string rest = whole;
  const std::string scheme = take_scheme(rest);
  const size_t after_port = std::min(rest.find_first_of("/?#"), rest.size());
  const bool colon_starts_port = after_port > 0 && rest.find_first_not_of(digits) >= after_port;
  if (!scheme.empty() && !colon_starts_port) return parse_url(whole);
  if (whole.starts_with('.') || (whole.starts_with('/') && !whole.starts_with("//"))) return {};

  auto url = parse_url("http://" + whole);
  if (!url) return {};
  const bool is_named = !url->is_loopback() && !is_ipv4(url->host) && url->host.find('.') != nowhere;
  return is_named && (url->port == 80 || url->port == 443) ? parse_url("https://" + whole) : url;
}

std::optional<Url> resolve_url(const Url& base, std::string_view reference) {
  std::string rest = without_blanks(reference);
  const std::string scheme = take_scheme(rest);
  if (!scheme.empty() && (scheme != base.scheme || !is_special(scheme))) return parse_url(reference);
  if (!base.has_authority && !rest.starts_with('#')) return {};
  return follow(base, std::move(rest));
}

std::string file_url(const std::filesystem::path& path) {
  const auto whole = absolute_path(path).lexically_normal();
  return "file://" + percent_encode(whole.string(), "!$&'()*+,/:=@");
}

std::string percent_encode(std::string_view text, std::string_view keep) {
  std::string encoded;
  for (const char byte : text) {
    const auto code = static_cast<unsigned char>(byte);
    const bool is_plain = code < 0x80 && std::isalnum(code) != 0;
    if (is_plain || std::string_view("-._~").find(byte) != nowhere || keep.find(byte) != nowhere) {
      encoded += byte;
    } else {
      encoded += fmt::format("%{:02X}", code);
    }
  }
  return encoded;
}

std::string percent_decode(std::string_view text) {
  std::string decoded;
  for (size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const std::string_view hex = text.substr(at + 1, 2);
    if (text[at] == '%' && hex.size() == 2 &&
        std::from_chars(hex.begin(), hex.end(), byte, 16).ptr == hex.end()) {
      decoded += static_cast<char>(byte);
      at += 2;
    } else {
      decoded += text[at];
    }
  }
  return decoded;
}

}  // namespace hag::net
