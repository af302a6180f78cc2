// A SOCKS5 proxy on loopback, by which a browser's every connection comes under connect_for_script.
#pragma once

#include <functional>
#include <hag/error.hpp>
#include <memory>
#include <string>

namespace hag::net {

// The destructor ends every connection.
class SocksProxy {
 public:
  // `on_error` is told of each connection that was not made, from any thread.
  static Result<std::unique_ptr<SocksProxy>> start(std::function<void(const Error&)> on_error);

  virtual ~SocksProxy() = default;

  // "socks5://127.0.0.1:40123"
  virtual std::string address() const = 0;
};

}  // namespace hag::net
