#include "runtime/net/socket.hpp"

#include <fmt/format.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <future>
#include <thread>

#include "runtime/core/text.hpp"
#include "runtime/net/tls.hpp"
#include "runtime/platform/platform.hpp"

namespace hag::net {
namespace {

using Addresses = std::shared_ptr<addrinfo>;

// An address that swallows packets, as IPv6 ones often do, must leave time for the next.
constexpr Duration patience_for_one_address{3000};
constexpr int forever = -1;

Result<Addresses> look_up(const std::string& host, int port, int flags = 0) {
  const addrinfo wanted{.ai_flags = AI_NUMERICSERV | flags, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const char* name = host.ends_with(".localhost") ? "localhost" : host.c_str();
  const int code = getaddrinfo(name, std::to_string(port).c_str(), &wanted, &found);
  if (code == 0) return Addresses(found, freeaddrinfo);
  const std::string message = fmt::format("cannot find the host ({})", gai_strerror(code));
  return code == EAI_NONAME ? unavailable(message) : failure(message);
}

std::string numeric_address(const sockaddr* address, socklen_t size) {
  std::array<char, NI_MAXHOST> text{};
  getnameinfo(address, size, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
  return text.data();
}

bool is_ready(const platform::Descriptor& descriptor, short events, int milliseconds) {
  pollfd watched{.fd = descriptor.number(), .events = events};
  return poll(&watched, 1, milliseconds) > 0;
}

Result<void> await_ready(const platform::Descriptor& descriptor, short events, const Deadline& deadline) {
  while (!is_ready(descriptor, events, static_cast<int>(deadline.slice().count()))) {
    if (deadline.is_over()) return out_of_time(deadline);
  }
  return {};
}

Result<platform::Descriptor> connect_to(const addrinfo& address, const Deadline& deadline) {
  platform::Descriptor descriptor = platform::stream_socket(address.ai_family, platform::Blocking::no);
  if (!descriptor.is_open()) return failure(platform::system_message());
  const int on = 1;
  setsockopt(descriptor.number(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  setsockopt(descriptor.number(), SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
  if (::connect(descriptor.number(), address.ai_addr, address.ai_addrlen) != 0 && errno != EINPROGRESS) {
    return failure(platform::system_message());
  }
  HAG_TRY(await_ready(descriptor, POLLOUT, deadline));
  int code = 0;
  socklen_t size = sizeof code;
  getsockopt(descriptor.number(), SOL_SOCKET, SO_ERROR, &code, &size);
  if (code != 0) return failure(platform::system_message(code));
  return descriptor;
}

}  // namespace

tl::unexpected<Error> out_of_time(const Deadline& deadline) {
  if (deadline.is_cancelled()) return interrupted();
  const auto tenths = std::chrono::round<std::chrono::duration<int, std::deci>>(deadline.limit()).count();
  return failure(fmt::format("no answer within {} s", format_number(tenths / 10.0)));
}

// getaddrinfo cannot be cancelled, so it gets a thread that can be left behind.
Result<std::vector<std::string>> addresses_of(const std::string& host, const Deadline& deadline) {
  std::packaged_task<Result<Addresses>()> task([host] { return look_up(host, 0); });
  auto answer = task.get_future();
  std::thread(std::move(task)).detach();
  while (answer.wait_for(deadline.slice()) != std::future_status::ready) {
    if (deadline.is_over()) return out_of_time(deadline);
  }
  const Addresses found = HAG_TRY(answer.get());
  std::vector<std::string> addresses;
  for (const addrinfo* one = found.get(); one != nullptr; one = one->ai_next)
    addresses.push_back(numeric_address(one->ai_addr, one->ai_addrlen));
  return addresses;
}

Result<std::unique_ptr<Socket>> Socket::connect(const std::string& host, int port, const Deadline& deadline) {
  return connect(HAG_TRY(addresses_of(host, deadline)), port, deadline);
}

Result<std::unique_ptr<Socket>> Socket::connect(const std::vector<std::string>& addresses, int port,
                                                const Deadline& deadline) {
  std::optional<Error> first_error;
  for (const std::string& number : addresses) {
    const Addresses address = HAG_TRY(look_up(number, port, AI_NUMERICHOST));
    const bool is_last = &number == &addresses.back();
    auto connected = connect_to(*address, is_last ? deadline : deadline.at_most(patience_for_one_address));
    if (connected) return std::make_unique<Socket>(std::move(*connected));
    if (deadline.is_over()) return out_of_time(deadline);
    if (!first_error) first_error = connected.error();
  }
  return tl::unexpected(first_error.value_or(Error{.message = "the host has no address"}));
}

Socket::Socket(platform::Descriptor descriptor) : descriptor_(std::move(descriptor)) {}

Socket::~Socket() = default;

Result<void> Socket::start_tls(const std::string& host, const std::string& ca_file,
                               const Deadline& deadline) {
  tls_ = HAG_TRY(Tls::make(descriptor_.number(), host, ca_file));
  for (;;) {
    const Tls::Need need = HAG_TRY(tls_->shake_hands());
    if (need == Tls::Need::nothing) return {};
    HAG_TRY(await(need == Tls::Need::room ? POLLOUT : POLLIN, deadline));
  }
}

Result<std::optional<size_t>> Socket::try_read(std::span<char> into) {
  if (tls_) return tls_->try_read(into);
  const ssize_t count = recv(descriptor_.number(), into.data(), into.size(), MSG_DONTWAIT);
  if (count >= 0) return static_cast<size_t>(count);
  if (errno == EAGAIN || errno == EINTR) return std::nullopt;
  return failure(platform::system_message());
}

Result<size_t> Socket::try_write(std::string_view bytes) {
  if (tls_) return tls_->try_write(bytes);
  const ssize_t count = send(descriptor_.number(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (count >= 0) return static_cast<size_t>(count);
  if (errno == EAGAIN || errno == EINTR) return 0;
  return failure(platform::system_message());
}

Result<size_t> Socket::read(std::span<char> into, const Deadline& deadline) {
  while (!deadline.is_over()) {
    if (const auto count = HAG_TRY(try_read(into))) return *count;
    HAG_TRY(await(POLLIN, deadline));
  }
  return out_of_time(deadline);
}

Result<size_t> Socket::read(std::span<char> into) {
  for (;;) {
    if (const auto count = HAG_TRY(try_read(into))) return *count;
    is_ready(descriptor_, POLLIN, forever);
  }
}

Result<void> Socket::write(std::string_view bytes, const Deadline& deadline) {
  while (!bytes.empty()) {
    if (deadline.is_over()) return out_of_time(deadline);
    const size_t count = HAG_TRY(try_write(bytes));
    bytes.remove_prefix(count);
    if (count == 0) HAG_TRY(await(POLLOUT, deadline));
  }
  return {};
}

bool Socket::is_to_this_machine() const {
  const auto address_by = [&](auto get_name) {
    sockaddr_storage storage{};
    socklen_t size = sizeof storage;
    auto* address = reinterpret_cast<sockaddr*>(&storage);
    return get_name(descriptor_.number(), address, &size) == 0 ? numeric_address(address, size) : "";
  };
  return address_by(getsockname) == address_by(getpeername);
}

void Socket::await_room() const {
  is_ready(descriptor_, POLLOUT, forever);
}

void Socket::shut_down() const {
  shutdown(descriptor_.number(), SHUT_RDWR);
}

Result<void> Socket::await(short events, const Deadline& deadline) const {
  return await_ready(descriptor_, events, deadline);
}

}  // namespace hag::net
