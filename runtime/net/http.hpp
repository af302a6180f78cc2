// An HTTP/1.1 client over TCP or verified TLS.
#pragma once

#include <hag/error.hpp>
#include <memory>
#include <string>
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
};

struct HttpResponse {
  int status = 0;
  Headers headers;
  std::string body;
};

// One request on a connection of its own. Any status is a response; errors are `unavailable`.
Result<HttpResponse> fetch(const HttpRequest& request, const Deadline& deadline);

}  // namespace hag::net
