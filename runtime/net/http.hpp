// An HTTP/1.1 client over TCP or verified TLS.
#pragma once

#include <hag/error.hpp>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/deadline.hpp"

namespace hag::net {

using Headers = std::vector<std::pair<std::string, std::string>>;

struct HttpRequest {
  std::string method = "GET";
  std::string url;
  Headers headers;
  std::string body;
  bool is_for_script = false;  // A script chose its URL, so a confined process may refuse it.
};

struct HttpResponse {
  int status = 0;
  Headers headers;
  std::string body;

  bool is_ok() const { return status / 100 == 2; }
};

inline constexpr size_t max_body_bytes = size_t{256} << 20;

// The value of the first header of that name, in any case, or "".
std::string header_value(const Headers& headers, std::string_view name);

// A response whose body is read as it arrives.
class HttpStream {
 public:
  virtual ~HttpStream() = default;

  // The status and headers, with no body.
  virtual const HttpResponse& head() const = 0;

  // The next piece of the body, or "" at its end. After running out of time it may be called again.
  virtual Result<std::string> read(const Deadline& deadline) = 0;

  // The response with all the rest of its body.
  Result<HttpResponse> finish(const Deadline& deadline);
};

// Keeps connections alive between requests, and may be used from several threads. Any status is a response.
// An error is a `failure` if trying again may help, and else `unavailable`; it never shows the URL's query.
// Only a 307 or 308 to the same origin is followed, so that no header reaches another host.
class HttpClient {
 public:
  // Trusts the system's authorities, and those in `ca_file` or, if that is empty, in HAG_CA_FILE.
  explicit HttpClient(std::string ca_file = {});

  Result<std::unique_ptr<HttpStream>> open(const HttpRequest& request, const Deadline& deadline) const;
  Result<HttpResponse> fetch(const HttpRequest& request, const Deadline& deadline) const;

  class Pool;

 private:
  std::string ca_file_;
  std::shared_ptr<Pool> pool_;
};

// For a caller that will not try again: turns a `failure` into `unavailable`.
Error as_unavailable(Error error);

// One request on a connection of its own. Any status is a response; errors are `unavailable`.
Result<HttpResponse> fetch(const HttpRequest& request, const Deadline& deadline);

}  // namespace hag::net
