#include "runtime/net/http_server.hpp"

#include <fmt/format.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <atomic>
#include <future>
#include <list>
#include <thread>

#include "runtime/core/text.hpp"
#include "runtime/net/request_reader.hpp"
#include "runtime/net/socket.hpp"
#include "runtime/net/url.hpp"
#include "runtime/platform/platform.hpp"

namespace hag::net {
namespace {

// Closing on bytes that were not read resets the connection, and the client would lose the reply.
constexpr Duration time_to_hear_out{2000};

// What the connections of one server have in common.
struct Service {
  ServerOptions options;
  Handler handler;
  Cancellation stopping;
  std::atomic<size_t> held_body_bytes = 0;
};

// One connection, from its first request to its end.
class Visit final : ReplyStream {
 public:
  Visit(Service& service, platform::Descriptor descriptor)
      : service_(service),
        options_(service.options),
        number_(descriptor.number()),
        socket_(std::move(descriptor)) {}

  void serve(bool has_room) {
    if (!has_room) {
      send(options_.refuse(429, fmt::format("over {} connections are open", options_.max_connections)));
    }
    for (bool goes_on = has_room; goes_on;) {
      goes_on = answer_next();
      service_.held_body_bytes -= std::exchange(held_, 0);
    }
    shutdown(number_, SHUT_WR);
    for (const Deadline deadline(time_to_hear_out, service_.stopping); receive(deadline);) unparsed_.clear();
  }

 private:
  bool write(std::string_view bytes) override {
    is_broken_ = is_broken_ || !socket_.write(bytes, {options_.patience, service_.stopping});
    return !is_broken_;
  }

  bool is_open() override {
    std::array<char, 256> ignored;
    const auto count = socket_.try_read(ignored);
    return !is_broken_ && !service_.stopping.is_cancelled() && count && *count != size_t{0};
  }

  bool receive(const Deadline& deadline) {
    std::array<char, size_t{32} << 10> buffer;
    const size_t count = socket_.read(buffer, deadline).value_or(0);
    unparsed_.append(buffer.data(), count);
    return count > 0;
  }

  tl::expected<void, Refusal> advance(RequestReader& reader, const Deadline& deadline) {
    while (!HAG_TRY(reader.take(unparsed_))) {
      if (receive(deadline)) continue;
      return tl::unexpected(deadline.is_over() ? Refusal{408, "the request took too long to arrive"}
                                               : Refusal{400, "the request was cut short"});
    }
    const size_t gained = reader.request().body.size() - held_;
    held_ += gained;
    const size_t held_by_all = service_.held_body_bytes += gained;
    if (gained > 0 && held_by_all > options_.max_held_body_bytes) {
      return tl::unexpected(Refusal{429, "too many large requests are in hand"});
    }
    return {};
  }

  tl::expected<Reply, Refusal> read_and_handle(RequestReader& reader) {
    const Deadline deadline(options_.patience, service_.stopping);
    while (!reader.has_head()) HAG_TRY(advance(reader, deadline));
    const HttpRequest& request = reader.request();
    if (options_.screen) {
      if (std::optional<Reply> reply = options_.screen(request)) return std::move(*reply);
    }
    if (lower_ascii(header_value(request.headers, "Expect")) == "100-continue") {
      write("HTTP/1.1 100 Continue\r\n\r\n");
    }
    while (!reader.is_done()) HAG_TRY(advance(reader, deadline));
    return service_.handler(request);
  }

  // Whether the connection is fit for another request.
  bool answer_next() {
    if (unparsed_.empty() && !receive({options_.patience, service_.stopping})) return false;
    RequestReader reader(options_.max_head_bytes, options_.max_body_bytes);
    try {
      const auto reply = read_and_handle(reader);
      if (!reply) return send(options_.refuse(reply.error().status, reply.error().message));
      return send(*reply, reader.is_done() && reader.keeps_alive(), reader.request().method != "HEAD");
    } catch (const std::exception& error) {
      return send(options_.refuse(500, fmt::format("internal error: {}", error.what())));
    }
  }

  bool send(const Reply& reply, bool keeps_alive = false, bool with_body = true) {
    keeps_alive = keeps_alive && !reply.stream;
    std::string head = fmt::format("HTTP/1.1 {} {}\r\n", reply.status, reason_phrase(reply.status));
    for (const auto& [name, value] : reply.headers) {
      const std::string line = fmt::format("{}: {}", name, value);
      if (line.find_first_of("\r\n") == std::string::npos) head += line + "\r\n";
    }
    if (!reply.stream && reply.status != 204)
      head += fmt::format("Content-Length: {}\r\n", reply.body.size());
    if (!keeps_alive) head += "Connection: close\r\n";
    if (write(head + "\r\n") && with_body && write(reply.body) && reply.stream) reply.stream(*this);
    return keeps_alive && !is_broken_;
  }

  Service& service_;
  const ServerOptions& options_;
  int number_;
  Socket socket_;
  std::string unparsed_;
  size_t held_ = 0;  // This connection's part of the service's held_body_bytes.
  bool is_broken_ = false;
};

class Listener final : public HttpServer {
 public:
  Listener(platform::Descriptor descriptor, ServerOptions options, Handler handler)
      : descriptor_(std::move(descriptor)), service_{std::move(options), std::move(handler)}, thread_([this] {
          accept_all();
        }) {}

  ~Listener() override {
    service_.stopping.cancel();
    shutdown(descriptor_.number(), SHUT_RDWR);
    thread_.join();
  }

  int port() const override {
    sockaddr_in6 address{};  // Both families keep the port in the same place.
    socklen_t size = sizeof address;
    getsockname(descriptor_.number(), reinterpret_cast<sockaddr*>(&address), &size);
    return ntohs(address.sin6_port);
  }

  std::string origin() const override {
    const std::string& host = service_.options.host;
    return fmt::format("http://{}:{}", host.find(':') == std::string::npos ? host : "[" + host + "]", port());
  }

 private:
  void accept_all() {
    std::list<std::future<void>> visits;
    const size_t limit = service_.options.max_connections;
    while (!service_.stopping.is_cancelled()) {
      pollfd watched{.fd = descriptor_.number(), .events = POLLIN};
      poll(&watched, 1, 1000);
      visits.remove_if(
          [](const auto& visit) { return visit.wait_for(Duration(0)) == std::future_status::ready; });
      // Telling a client that there is no room takes a thread too. Past that, clients wait in the backlog.
      platform::Descriptor client =
          visits.size() < 2 * limit ? platform::accept_from(watched.fd) : platform::Descriptor();
      if (!client.is_open()) {
        std::this_thread::sleep_for(Duration(5));
        continue;
      }
      const int on = 1;
      setsockopt(client.number(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
      const auto visit = [this](platform::Descriptor descriptor, bool has_room) {
        Visit(service_, std::move(descriptor)).serve(has_room);
      };
      visits.push_back(std::async(std::launch::async, visit, std::move(client), visits.size() < limit));
    }
  }

  platform::Descriptor descriptor_;
  Service service_;
  std::thread thread_;
};

}  // namespace

Reply plain_reply(int status, const std::string& message) {
  return {status, {{"Content-Type", "text/plain; charset=utf-8"}}, message + "\n"};
}

Result<std::unique_ptr<HttpServer>> HttpServer::start(ServerOptions options, Handler handler) {
  const auto cannot = [&](const std::string& cause) {
    return unavailable(fmt::format("cannot listen on {}, port {}: {}", options.host, options.port, cause));
  };
  const addrinfo wanted{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const int code = getaddrinfo(options.host.c_str(), std::to_string(options.port).c_str(), &wanted, &found);
  if (code != 0) return cannot(gai_strerror(code));
  const std::shared_ptr<addrinfo> address(found, freeaddrinfo);

  platform::Descriptor descriptor = platform::stream_socket(address->ai_family, platform::Blocking::no);
  const int on = 1;
  if (!descriptor.is_open() ||
      setsockopt(descriptor.number(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      bind(descriptor.number(), address->ai_addr, address->ai_addrlen) != 0 ||
      listen(descriptor.number(), SOMAXCONN) != 0) {
    return cannot(platform::system_message());
  }
  return std::make_unique<Listener>(std::move(descriptor), std::move(options), std::move(handler));
}

std::string_view path_of(const HttpRequest& request) {
  return std::string_view(request.url).substr(0, request.url.find('?'));
}

std::optional<std::string> query_parameter(const HttpRequest& request, std::string_view name) {
  const std::string_view target = request.url;
  for (size_t mark = target.find('?'); mark != std::string_view::npos;) {
    const size_t start = mark + 1;
    mark = target.find('&', start);
    std::string pair(target.substr(start, mark - start));
    std::ranges::replace(pair, '+', ' ');
    const size_t equals = pair.find('=');
    if (percent_decode(pair.substr(0, equals)) != name) continue;
    return equals == std::string::npos ? "" : percent_decode(pair.substr(equals + 1));
  }
  return std::nullopt;
}

}  // namespace hag::net
