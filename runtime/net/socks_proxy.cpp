#include "runtime/net/socks_proxy.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <future>
#include <list>
#include <thread>

#include "runtime/net/connection.hpp"
#include "runtime/net/proxy.hpp"
#include "runtime/platform/platform.hpp"

namespace hag::net {
namespace {

using namespace std::string_view_literals;

// The messages are those of RFC 1928.
constexpr std::string_view socks_no_password = "\5\0"sv;
constexpr std::string_view socks_connect_by_name = "\5\1\0\3"sv;
constexpr std::string_view socks_connected = "\5\0\0\1\0\0\0\0\0\0"sv;
constexpr std::string_view socks_refused = "\5\2\0\1\0\0\0\0\0\0"sv;

constexpr size_t most_tunnels = 256;
constexpr Duration time_to_connect = std::chrono::seconds(30);
constexpr Duration no_time_limit = std::chrono::hours(24 * 365);

Result<std::string> read_exactly(Socket& socket, size_t count, const Deadline& deadline) {
  std::string bytes(count, '\0');
  for (size_t done = 0; done < count;) {
    const size_t more = HAG_TRY(socket.read(std::span(bytes).subspan(done), deadline));
    if (more == 0) return failure("the browser hung up");
    done += more;
  }
  return bytes;
}

// A byte that gives a length, and then that many.
Result<std::string> read_counted(Socket& socket, const Deadline& deadline) {
  const std::string length = HAG_TRY(read_exactly(socket, 1, deadline));
  return read_exactly(socket, static_cast<unsigned char>(length[0]), deadline);
}

// Chromium gives every host as a name, a numeric one too.
Result<Url> read_socks_request(Socket& browser, const Deadline& deadline) {
  HAG_TRY(read_exactly(browser, 1, deadline));
  HAG_TRY(read_counted(browser, deadline));
  HAG_TRY(browser.write(socks_no_password, deadline));
  if (HAG_TRY(read_exactly(browser, socks_connect_by_name.size(), deadline)) != socks_connect_by_name)
    return failure("not a request to connect to a host by its name");
  std::string host = HAG_TRY(read_counted(browser, deadline));
  if (host.find(':') != std::string::npos && !host.starts_with('[')) host = "[" + host + "]";
  const std::string port = HAG_TRY(read_exactly(browser, 2, deadline));
  // The scheme is one that gets a tunnel from a further proxy, and no TLS of ours.
  return Url{.scheme = "ws",
             .host = std::move(host),
             .port = static_cast<unsigned char>(port[0]) << 8 | static_cast<unsigned char>(port[1]),
             .has_authority = true};
}

Result<std::unique_ptr<Socket>> connect_onward(const Url& url, const Deadline& deadline) {
  constexpr int http_port = 80;
  Url guessed = url;
  guessed.scheme = url.port == http_port ? "http" : "https";
  const auto proxy = HAG_TRY(proxy_for(guessed));
  return open_connection({.url = url, .proxy = proxy, .is_for_script = true}, deadline);
}

// Until either end closes, which then ends the other direction too.
void pass_bytes(Socket& from, Socket& to, const Cancellation& stop) {
  const Deadline until_stopped(no_time_limit, stop);
  std::vector<char> buffer(size_t{32} << 10);
  while (const size_t count = from.read(buffer, until_stopped).value_or(0)) {
    if (!to.write({buffer.data(), count}, until_stopped)) break;
  }
  to.shut_down();
}

class LoopbackSocksProxy final : public SocksProxy {
 public:
  LoopbackSocksProxy(platform::Descriptor listener, int port, std::function<void(const Error&)> on_error)
      : listener_(std::move(listener)),
        port_(port),
        on_error_(std::move(on_error)),
        acceptor_([this] { accept_all(); }) {}
  LoopbackSocksProxy(const LoopbackSocksProxy&) = delete;
  LoopbackSocksProxy& operator=(const LoopbackSocksProxy&) = delete;

  ~LoopbackSocksProxy() override {
    stop_.cancel();
    ::shutdown(listener_.number(), SHUT_RDWR);
    acceptor_.join();
  }

  std::string address() const override { return fmt::format("socks5://127.0.0.1:{}", port_); }

 private:
  void accept_all() {
    std::list<std::future<void>> tunnels;
    while (!stop_.is_cancelled()) {
      platform::Descriptor browser = platform::accept_from(listener_.number());
      tunnels.remove_if(
          [](const auto& one) { return one.wait_for(Duration(0)) == std::future_status::ready; });
      if (!browser.is_open()) std::ignore = Deadline(Duration(10), stop_).sleep();
      if (!browser.is_open() || tunnels.size() >= most_tunnels) continue;
      tunnels.push_back(
          std::async(std::launch::async, &LoopbackSocksProxy::tunnel, this, std::move(browser)));
    }
  }

  void tunnel(platform::Descriptor descriptor) const {
    Socket browser(std::move(descriptor));
    const Deadline deadline(time_to_connect, stop_);
    const Result<Url> url = read_socks_request(browser, deadline);
    if (!url) return;
    const Result<std::unique_ptr<Socket>> server = connect_onward(*url, deadline);
    if (!server && !stop_.is_cancelled()) {
      Error error = server.error();
      error.message = fmt::format("cannot reach {}:{}: {}", url->host, url->port, error.message);
      on_error_(error);
    }
    if (!browser.write(server ? socks_connected : socks_refused, deadline) || !server) return;
    const std::jthread upward([&] { pass_bytes(browser, **server, stop_); });
    pass_bytes(**server, browser, stop_);
  }

  platform::Descriptor listener_;
  int port_;
  std::function<void(const Error&)> on_error_;
  Cancellation stop_;
  std::thread acceptor_;
};

}  // namespace

Result<std::unique_ptr<SocksProxy>> SocksProxy::start(std::function<void(const Error&)> on_error) {
  platform::Descriptor listener = platform::stream_socket(AF_INET, platform::Blocking::yes);
  sockaddr_in place{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof place;
  auto* address = reinterpret_cast<sockaddr*>(&place);
  if (::bind(listener.number(), address, size) != 0 || ::listen(listener.number(), SOMAXCONN) != 0 ||
      ::getsockname(listener.number(), address, &size) != 0) {
    return unavailable("cannot listen on loopback: " + platform::system_message());
  }
  return std::make_unique<LoopbackSocksProxy>(std::move(listener), ntohs(place.sin_port),
                                              std::move(on_error));
}

}  // namespace hag::net
