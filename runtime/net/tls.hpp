// The client's side of one verified TLS session, over a socket that never blocks.
#pragma once

#include <hag/error.hpp>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>

struct ssl_st;

namespace hag::net {

// Reads, writes and errors are as in Socket.
class Tls {
 public:
  enum class Need { nothing, bytes, room };

  // Trusts the system's authorities, and those in `ca_file` or, if that is empty, in HAG_CA_FILE.
  static Result<std::unique_ptr<Tls>> make(int descriptor, const std::string& host,
                                           const std::string& ca_file);

  Tls(int descriptor, ssl_st* session);

  // Goes as far as it can, and says what it is waiting for.
  Result<Need> shake_hands();
  Result<std::optional<size_t>> try_read(std::span<char> into);
  Result<size_t> try_write(std::string_view bytes);

 private:
  Result<Need> need_after(int returned);

  int descriptor_;
  std::mutex mutex_;
  std::unique_ptr<ssl_st, void (*)(ssl_st*)> session_;
};

}  // namespace hag::net
