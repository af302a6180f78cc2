// Messages on standard input and output, one to a line.
#pragma once

#include <hag/cancellation.hpp>
#include <hag/error.hpp>
#include <hag/value.hpp>
#include <mutex>
#include <string>

#include "runtime/platform/descriptor.hpp"

namespace hag::cli::mcp_server {

class Connection {
 public:
  // Takes both streams for itself. Whatever else is written to standard output then goes to standard error.
  explicit Connection(Cancellation stop);

  // A `failure` loses one message. Any other error is the end of the input.
  Result<Value> receive();
  // May be called from several threads. If nobody reads any more, it cancels `stop`.
  void send(Value::Object message);

 private:
  Result<void> read_more();

  Cancellation stop_;
  platform::Descriptor input_;
  platform::Descriptor output_;
  std::string unread_;
  std::mutex sending_;
};

}  // namespace hag::cli::mcp_server
