// A small HTTP/1.1 server, with a thread for each connection.
#pragma once

#include <functional>
#include <hag/error.hpp>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/net/http.hpp"

namespace hag::net {

// The body of a reply that is written as it comes.
class ReplyStream {
 public:
  virtual ~ReplyStream() = default;

  // False once the client has gone or stopped reading, or the server is stopping.
  virtual bool write(std::string_view bytes) = 0;

  // A writer that waits for something to say must ask this a few times a second.
  virtual bool is_open() = 0;
};

struct Reply {
  int status = 200;
  Headers headers;  // The server adds those that frame the body.
  std::string body;
  std::function<void(ReplyStream&)> stream;  // If set, gives the body, and the connection then closes.
};

Reply plain_reply(int status, const std::string& message);

struct ServerOptions {
  std::string host = "127.0.0.1";
  int port = 0;  // Any free one.

  size_t max_head_bytes = 32 << 10;       // 431 past it.
  size_t max_body_bytes = 1 << 20;        // 413 past it.
  size_t max_held_body_bytes = 64 << 20;  // Of all requests in hand; 429 past it.
  size_t max_connections = 256;           // 429 past it.
  Duration patience{30'000};              // For a request to arrive, and for each write.

  // Sees a request before its body is read, and may answer in the handler's place.
  std::function<std::optional<Reply>(const HttpRequest&)> screen;
  // Words the refusals that the server makes by itself.
  std::function<Reply(int status, const std::string& message)> refuse = plain_reply;
};

// Is called from many threads. The request's `url` is its target, such as "/a%20b?c". The reply to a HEAD
// request loses its body.
using Handler = std::function<Reply(const HttpRequest&)>;

// The destructor ends every connection, and waits for the handlers that are running.
class HttpServer {
 public:
  static Result<std::unique_ptr<HttpServer>> start(ServerOptions options, Handler handler);
  virtual ~HttpServer() = default;

  virtual int port() const = 0;
  // "http://127.0.0.1:3000"
  virtual std::string origin() const = 0;
};

// The target's path, still percent-encoded.
std::string_view path_of(const HttpRequest& request);

// The first parameter of that name in the target's query, decoded.
std::optional<std::string> query_parameter(const HttpRequest& request, std::string_view name);

}  // namespace hag::net
