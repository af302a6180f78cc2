// The one stream type: a socket, plain or under TLS, whose waits all have deadlines.
#pragma once

#include <hag/error.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/core/deadline.hpp"
#include "runtime/platform/descriptor.hpp"

namespace hag::net {

class Tls;

// An error gives the cause alone. It is a `failure` if trying again may help, and else `unavailable`.
// One thread may read while another writes. No write raises SIGPIPE.
class Socket {
 public:
  static Result<std::unique_ptr<Socket>> connect(const std::string& host, int port, const Deadline& deadline);
  // To the first of these numeric addresses that answers.
  static Result<std::unique_ptr<Socket>> connect(const std::vector<std::string>& addresses, int port,
                                                 const Deadline& deadline);

  explicit Socket(platform::Descriptor descriptor);
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket();

  // Fails unless the peer proves that it is `host`.
  Result<void> start_tls(const std::string& host, const std::string& ca_file, const Deadline& deadline);

  // These two never block. Reading gives nothing if it would have to, and 0 at the end.
  Result<std::optional<size_t>> try_read(std::span<char> into);
  // What was not taken must be offered again, unchanged.
  Result<size_t> try_write(std::string_view bytes);

  Result<size_t> read(std::span<char> into, const Deadline& deadline);
  // With no deadline: waits for bytes, the end, or shut_down().
  Result<size_t> read(std::span<char> into);
  Result<void> write(std::string_view bytes, const Deadline& deadline);

  // Whether both ends have the same address.
  bool is_to_this_machine() const;

  // Waits for room to write, or for shut_down().
  void await_room() const;

  // Wakes every wait. What has already arrived can still be read.
  void shut_down() const;

 private:
  Result<void> await(short events, const Deadline& deadline) const;

  platform::Descriptor descriptor_;
  std::unique_ptr<Tls> tls_;
};

// The numeric addresses of a host.
Result<std::vector<std::string>> addresses_of(const std::string& host, const Deadline& deadline);

// The error of a wait whose deadline is over.
tl::unexpected<Error> out_of_time(const Deadline& deadline);

}  // namespace hag::net
