// A Channel over Beast's WebSocket.
#include <fmt/format.h>

#include <boost/asio/io_context.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "runtime/net/channel.hpp"
#include "runtime/net/connection.hpp"
#include "runtime/net/outbox.hpp"

namespace hag::net {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;

// A Socket as Beast's blocking calls want it. They run under `turn`, which is let go only while waiting for
// bytes. As a write never waits, one thread can then send whole frames while another is inside a read.
class Wire {
 public:
  using executor_type = asio::io_context::executor_type;

  explicit Wire(std::unique_ptr<Socket> socket) : socket_(std::move(socket)) {}

  executor_type get_executor() { return never_run_.get_executor(); }

  template <class Buffers>
  size_t read_some(const Buffers& buffers, beast::error_code& code) {
    const asio::mutable_buffer first = beast::buffers_front(buffers);
    const std::span<char> into(static_cast<char*>(first.data()), first.size());
    code = {};
    if (into.empty()) return 0;
    turn.unlock();
    const auto count = deadline ? socket_->read(into, *deadline) : socket_->read(into);
    turn.lock();
    if (!count) cause = count.error();
    if (count.value_or(0) == 0) code = asio::error::eof;
    return count.value_or(0);
  }

  template <class Buffers>
  size_t write_some(const Buffers& buffers, beast::error_code& code) {
    const size_t size = asio::buffer_size(buffers);
    std::string bytes(size, '\0');
    asio::buffer_copy(asio::buffer(bytes), buffers);
    code = outbox_.send(std::move(bytes)) ? beast::error_code() : asio::error::broken_pipe;
    return code ? 0 : size;
  }

  // Beast asks for the forms that throw, but does not call them.
  template <class Buffers>
  size_t read_some(const Buffers& buffers);
  template <class Buffers>
  size_t write_some(const Buffers& buffers);

  // Beast's own close() would wait for an answer, which only the reading thread may do.
  void say_goodbye() {
    constexpr std::string_view normal_closure{"\x88\x82\0\0\0\0\x03\xe8", 8};
    outbox_.send(std::string(normal_closure));
    outbox_.close();
  }

  [[maybe_unused]] friend void beast_close_socket(Wire& wire) { wire.outbox_.close(); }
  friend void teardown(beast::role_type /*role*/, Wire& wire, beast::error_code& code) {
    wire.outbox_.close();
    code = {};
  }

  std::mutex turn;
  std::optional<Deadline> deadline;  // For the handshake.
  std::optional<Error> cause;        // Of the last read that failed.

 private:
  asio::io_context never_run_;
  std::unique_ptr<Socket> socket_;
  Outbox outbox_{*socket_};
};

class WebSocket final : public Channel {
 public:
  explicit WebSocket(std::unique_ptr<Socket> socket) : wire_(std::move(socket)) {
    stream_.read_message_max(max_message_bytes);
    stream_.auto_fragment(false);
    stream_.write_buffer_bytes(size_t{64} << 10);
  }

  Result<void> shake_hands(const Url& url, const Headers& headers, const Deadline& deadline) {
    const std::lock_guard lock(wire_.turn);
    stream_.set_option(
        beast::websocket::stream_base::decorator([headers](beast::websocket::request_type& request) {
          for (const auto& [name, value] : headers) request.set(name, value);
        }));
    beast::websocket::response_type response;
    beast::error_code code;
    wire_.deadline = deadline;
    stream_.handshake(response, url.authority(), url.path + url.query, code);
    wire_.deadline.reset();
    if (!code) return {};
    if (wire_.cause) return tl::unexpected(*wire_.cause);
    if (code != beast::websocket::error::upgrade_declined) return unavailable(code.message());
    return unavailable(fmt::format("it refused a WebSocket with status {}", response.result_int()));
  }

  Result<void> send(std::string message) override {
    const std::lock_guard lock(wire_.turn);
    beast::error_code code;
    stream_.write(asio::const_buffer(message.data(), message.size()), code);
    if (code) return unavailable("the connection is closed");
    return {};
  }

  Result<std::string> receive() override {
    std::string message;
    for (;;) {
      // A turn for each piece, so that a long message holds no sender up.
      const std::lock_guard lock(wire_.turn);
      beast::error_code code;
      message.append(buffer_.data(),
                     stream_.read_some(asio::mutable_buffer(buffer_.data(), buffer_.size()), code));
      if (code) return unavailable(describe(code));
      if (stream_.is_message_done()) return message;
    }
  }

  void close() override {
    const std::lock_guard lock(wire_.turn);
    wire_.say_goodbye();
  }

 private:
  std::string describe(const beast::error_code& code) const {
    if (code == beast::websocket::error::message_too_big) {
      return fmt::format("the server sent a message of over {} MiB", max_message_bytes >> 20);
    }
    if (code == beast::websocket::condition::protocol_violation)
      return "the connection broke: " + code.message();
    const std::string reason(stream_.reason().reason.data(), stream_.reason().reason.size());
    return reason.empty() ? "the connection is closed" : "the server closed the connection: " + reason;
  }

  Wire wire_;
  beast::websocket::stream<Wire&, /*deflateSupported=*/false> stream_{wire_};
  std::vector<char> buffer_ = std::vector<char>(size_t{64} << 10);
};

Result<std::unique_ptr<Channel>> open_websocket(const Route& route, const Headers& headers,
                                                const Deadline& deadline) {
  const Headers complete = HAG_TRY(complete_headers(route, headers));
  auto socket = HAG_TRY(open_connection(route, deadline));
  auto channel = std::make_unique<WebSocket>(std::move(socket));
  HAG_TRY(channel->shake_hands(route.url, complete, deadline));
  return channel;
}

}  // namespace

Result<std::unique_ptr<Channel>> connect_websocket(const std::string& url, const Headers& headers,
                                                   const Deadline& deadline) {
  const Route route = HAG_TRY(route_to(url, "ws"));
  auto channel = open_websocket(route, headers, deadline);
  if (!channel) return tl::unexpected(as_unavailable(about(route, channel.error())));
  return channel;
}

}  // namespace hag::net
