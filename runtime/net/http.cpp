#include "runtime/net/http.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <map>
#include <mutex>

#include "runtime/core/text.hpp"
#include "runtime/net/connection.hpp"
#include "runtime/net/response_reader.hpp"

namespace hag::net {

// Idle connections, by origin.
class HttpClient::Pool {
 public:
  void keep(const std::string& origin, std::unique_ptr<Socket> socket, Duration at_most) {
    const std::lock_guard lock(mutex_);
    idle_[origin].push_back({std::move(socket), Clock::now() + at_most});
  }

  // A connection that the server has not closed, or nullptr.
  std::unique_ptr<Socket> take(const std::string& origin) {
    const std::lock_guard lock(mutex_);
    for (auto& idle = idle_[origin]; !idle.empty();) {
      Idle last = std::move(idle.back());
      idle.pop_back();
      std::array<char, 1> probe{};
      const auto count = last.socket->try_read(probe);
      if (count && !count->has_value() && Clock::now() < last.expiry) return std::move(last.socket);
    }
    return nullptr;
  }

 private:
  struct Idle {
    std::unique_ptr<Socket> socket;
    Clock::time_point expiry;
  };

  std::mutex mutex_;
  std::map<std::string, std::vector<Idle>> idle_;
};

namespace {

constexpr int max_redirects = 5;

// A second less than the server promises, since a request that crosses its goodbye cannot safely be sent
// again.
Duration idle_limit(const HttpResponse& head) {
  constexpr std::string_view mark = "timeout=";
  const std::string promise = header_value(head.headers, "Keep-Alive");
  int seconds = 60;
  if (const size_t at = promise.find(mark); at != std::string::npos) {
    std::from_chars(promise.data() + at + mark.size(), promise.data() + promise.size(), seconds);
  }
  return std::chrono::seconds(seconds) - std::chrono::seconds(1);
}

Result<std::string> serialise(const Route& route, const HttpRequest& request) {
  if (request.method.empty() || percent_encode(request.method) != request.method) {
    return unavailable(quote(request.method) + " is not an HTTP method");
  }
  const Url& url = route.url;
  std::string text = fmt::format("{} {}{}{} HTTP/1.1\r\nAccept-Encoding: identity\r\n", request.method,
                                 route.is_forwarded() ? url.origin() : "", url.path, url.query);
  const Headers headers = HAG_TRY(complete_headers(route, request.headers));
  for (const auto& [name, value] : headers) text += fmt::format("{}: {}\r\n", name, value);
  if (!request.body.empty() || (request.method != "GET" && request.method != "HEAD")) {
    text += fmt::format("Content-Length: {}\r\n", request.body.size());
  }
  text += "\r\n";
  text += request.body;
  return text;
}

// One request and its response. A connection that it leaves clean goes back to the pool.
class Exchange final : public HttpStream {
 public:
  Exchange(std::shared_ptr<HttpClient::Pool> pool, Route route)
      : pool_(std::move(pool)), route_(std::move(route)) {}
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange() override {
    if (is_sent_ && reader_->is_reusable())
      pool_->keep(route_.url.origin(), std::move(socket_), idle_limit(head_));
  }

  Result<void> start(const HttpRequest& request, const Deadline& deadline) {
    const std::string text = HAG_TRY(serialise(route_, request));
    socket_ = pool_->take(route_.url.origin());
    if (!socket_) socket_ = HAG_TRY(open_connection(route_, deadline));
    reader_ = std::make_unique<ResponseReader>(
        *socket_, request.method == "HEAD" ? ResponseReader::Body::none : ResponseReader::Body::possible);
    // A server that hangs up on a large request may first have said why, so read in either case.
    is_sent_ = socket_->write(text, deadline).has_value();
    head_ = HAG_TRY(reader_->read_head(deadline));
    return {};
  }

  const HttpResponse& head() const override { return head_; }

  Result<std::string> read(const Deadline& deadline) override {
    auto piece = reader_->read_body(deadline);
    if (!piece) return tl::unexpected(about(route_, piece.error()));
    return piece;
  }

 private:
  std::shared_ptr<HttpClient::Pool> pool_;
  Route route_;
  std::unique_ptr<Socket> socket_;
  std::unique_ptr<ResponseReader> reader_;
  HttpResponse head_;
  bool is_sent_ = false;
};

std::optional<Url> safe_redirect(const Url& from, const HttpResponse& head) {
  if (head.status != 307 && head.status != 308) return {};
  auto to = resolve_url(from, header_value(head.headers, "Location"));
  if (!to || to->origin() != from.origin()) return {};
  return to;
}

}  // namespace

std::string header_value(const Headers& headers, std::string_view name) {
  const std::string wanted = lower_ascii(name);
  for (const auto& [candidate, value] : headers) {
    if (lower_ascii(candidate) == wanted) return value;
  }
  return {};
}

Result<HttpResponse> HttpStream::finish(const Deadline& deadline) {
  HttpResponse response = head();
  for (;;) {
    const std::string piece = HAG_TRY(read(deadline));
    if (piece.empty()) return response;
    response.body += piece;
    if (response.body.size() > max_body_bytes) {
      return unavailable(fmt::format("the server's answer is over {} MiB", max_body_bytes >> 20));
    }
  }
}

HttpClient::HttpClient(std::string ca_file) : ca_file_(std::move(ca_file)), pool_(std::make_shared<Pool>()) {}

Result<std::unique_ptr<HttpStream>> HttpClient::open(const HttpRequest& request,
                                                     const Deadline& deadline) const {
  Route route = HAG_TRY(route_to(request.url, "http"));
  route.ca_file = ca_file_;
  route.is_for_script = request.is_for_script;
  for (int redirects = 0;; ++redirects) {
    auto exchange = std::make_unique<Exchange>(pool_, route);
    if (auto started = exchange->start(request, deadline); !started) {
      return tl::unexpected(about(route, started.error()));
    }
    auto next = safe_redirect(route.url, exchange->head());
    if (!next || redirects == max_redirects) return exchange;
    route.url = std::move(*next);
  }
}

Result<HttpResponse> HttpClient::fetch(const HttpRequest& request, const Deadline& deadline) const {
  const auto stream = HAG_TRY(open(request, deadline));
  return stream->finish(deadline);
}

Error as_unavailable(Error error) {
  if (error.kind == ErrorKind::failure) error.kind = ErrorKind::unavailable;
  return error;
}

Result<HttpResponse> fetch(const HttpRequest& request, const Deadline& deadline) {
  return HttpClient().fetch(request, deadline).map_error(as_unavailable);
}

}  // namespace hag::net
