#include "runtime/net/gate.hpp"

#include <fmt/format.h>
#include <openssl/crypto.h>

#include <algorithm>
#include <random>

#include "runtime/core/text.hpp"
#include "runtime/net/http_server.hpp"
#include "runtime/net/url.hpp"

namespace hag::net {
namespace {

size_t count_headers(const HttpRequest& request, std::string_view lower_name) {
  return static_cast<size_t>(std::ranges::count_if(
      request.headers, [&](const auto& header) { return lower_ascii(header.first) == lower_name; }));
}

}  // namespace

std::string random_token() {
  std::random_device random("/dev/urandom");
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

std::optional<Refusal> check_host_and_origin(const HttpRequest& request,
                                             const std::vector<std::string>& hosts) {
  const std::string host = lower_ascii(header_value(request.headers, "Host"));
  const bool is_bare =
      count_headers(request, "host") == 1 && host.find_first_of("/\\@?#") == std::string::npos;
  const std::optional<Url> url = is_bare ? parse_url("http://" + host) : std::nullopt;
  const auto names_it = [&](const std::string& name) { return lower_ascii(name) == url->bare_host(); };
  if (!url || !(url->is_loopback() || std::ranges::any_of(hosts, names_it))) {
    return Refusal{403, "the Host header does not name this server"};
  }
  const size_t origins = count_headers(request, "origin");
  const std::string origin = lower_ascii(header_value(request.headers, "Origin"));
  if (origins == 0 || (origins == 1 && (origin == "http://" + host || origin == "https://" + host)))
    return {};
  return Refusal{403, "a page of another origin may not call this server"};
}

std::optional<Refusal> check_token(const HttpRequest& request, const std::string& token, TokenPlace place) {
  constexpr std::string_view scheme = "bearer ";
  const std::string header = header_value(request.headers, "Authorization");
  std::string given;
  if (lower_ascii(header).starts_with(scheme)) {
    given = header.substr(scheme.size());
  } else if (place == TokenPlace::header_or_query) {
    given = query_parameter(request, "token").value_or("");
  }
  if (given.empty()) return Refusal{401, "this needs a token: send `Authorization: Bearer TOKEN`"};
  if (given.size() == token.size() && CRYPTO_memcmp(given.data(), token.data(), token.size()) == 0) return {};
  return Refusal{401, "the token is wrong"};
}

}  // namespace hag::net
