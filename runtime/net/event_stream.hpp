// Server-sent events, read from a response as they arrive.
#pragma once

#include <hag/error.hpp>
#include <memory>
#include <optional>
#include <string>

#include "runtime/net/http.hpp"

namespace hag::net {

struct ServerEvent {
  std::string name;
  std::string data;
};

class EventStream {
 public:
  explicit EventStream(std::unique_ptr<HttpStream> stream) : stream_(std::move(stream)) {}

  // The next event that has data, or nothing at the stream's end.
  Result<std::optional<ServerEvent>> next(const Deadline& deadline);

  // For taking a stream up again: where the server says it had got to, and how long to leave it first.
  const std::string& last_id() const { return last_id_; }
  Duration retry_delay() const { return retry_delay_; }
  void resume(std::unique_ptr<HttpStream> stream);

 private:
  Result<bool> read_line(const Deadline& deadline);
  void take_field(std::string_view line);

  std::unique_ptr<HttpStream> stream_;
  std::string piece_;
  size_t read_ = 0;  // Of the piece.
  bool follows_carriage_return_ = false;
  std::string line_;
  ServerEvent event_;
  std::string last_id_;
  Duration retry_delay_{1000};
};

}  // namespace hag::net
