// Messages on standard input and output, each after a header that gives its length.
#pragma once

#include <hag/cancellation.hpp>
#include <hag/error.hpp>
#include <hag/value.hpp>
#include <string>

namespace hag::cli::lsp {

inline constexpr size_t max_message_bytes = size_t{8} << 20;

class Connection {
 public:
  explicit Connection(const Cancellation& interruption) : interruption_(interruption) {}

  // A `failure` loses one message. After any other error, there is no telling where the next one starts.
  Result<Value> receive();
  bool has_input() const;

  Result<void> send(Value::Object message) const;

 private:
  Result<void> read_more();
  Result<size_t> read_header();

  const Cancellation& interruption_;
  std::string unread_;
};

}  // namespace hag::cli::lsp
