// URLs, read as browsers read them, so that a check on a host means what it says.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace hag::net {

// All parts but the host stay percent-encoded.
struct Url {
  std::string scheme;       // In lower case, with no colon.
  std::string credentials;  // "user:password", or empty.
  std::string host;         // In lower case; an IPv6 address keeps its brackets. Not turned into Punycode.
  int port = 0;             // The scheme's own if none was written; 0 if it has none.
  std::string path;         // For about:, data: and the like, all that follows the colon.
  std::string query;        // With its "?", or empty.
  std::string fragment;     // With its "#", or empty.
  bool has_authority = false;

  // "example.com", or "example.com:8080".
  std::string authority() const;
  // "https://example.com:8080"; for a URL with no authority, only "about:".
  std::string origin() const;
  // The host as resolvers and certificates name it, with no brackets.
  std::string bare_host() const;
  bool is_loopback() const;

  std::string text() const;
  // For messages: with no credentials or query, which may hold a key.
  std::string shown() const { return origin() + path; }

  bool operator==(const Url& other) const = default;
};

// An absolute URL. Forgives what browsers forgive: spaces, backslashes, capitals, missing slashes.
std::optional<Url> parse_url(std::string_view text);

// Also takes "example.com/a" (https), and "localhost:3000" or "10.0.0.5" (http), as an address bar does.
std::optional<Url> parse_typed_url(std::string_view text);

// Where a link to `reference` on the page at `base` leads.
std::optional<Url> resolve_url(const Url& base, std::string_view reference);

// The file: URL of a path, which is made absolute.
std::string file_url(const std::filesystem::path& path);

// Encodes all but letters, digits, "-._~" and the characters in `keep`.
std::string percent_encode(std::string_view text, std::string_view keep = {});

// Leaves "+", and a "%" that starts no escape, as they are.
std::string percent_decode(std::string_view text);

}  // namespace hag::net
