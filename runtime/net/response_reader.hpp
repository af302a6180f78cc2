// Reads one HTTP response from a socket, with Beast's parser.
#pragma once

#include <hag/error.hpp>
#include <memory>
#include <string>

#include "runtime/net/http.hpp"
#include "runtime/net/socket.hpp"

namespace hag::net {

// Errors are as in Socket.
class ResponseReader {
 public:
  // The responses to HEAD and CONNECT have no body, whatever their headers say.
  enum class Body { possible, none };

  ResponseReader(Socket& socket, Body body);
  ResponseReader(const ResponseReader&) = delete;
  ResponseReader& operator=(const ResponseReader&) = delete;
  ~ResponseReader();

  // Skips interim responses, such as 100 Continue.
  Result<HttpResponse> read_head(const Deadline& deadline);

  // The next piece of the body, or "" at its end.
  Result<std::string> read_body(const Deadline& deadline);

  // Whether the response has ended, and left the connection fit for another.
  bool is_reusable() const;

 private:
  class Parser;
  Result<void> advance(const Deadline& deadline);

  Socket& socket_;
  Body body_;
  std::unique_ptr<Parser> parser_;
  std::string unparsed_;
  bool wants_bytes_ = true;
};

}  // namespace hag::net
