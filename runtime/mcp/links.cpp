// The three Links: a child's standard input and output, a WebSocket, and the legacy SSE transport.
#include <fmt/format.h>

#include <csignal>
#include <map>

#include "runtime/core/environment.hpp"
#include "runtime/mcp/transport.hpp"
#include "runtime/net/event_stream.hpp"
#include "runtime/net/process.hpp"
#include "runtime/net/url.hpp"

namespace hag::mcp {
namespace {

constexpr Duration time_to_leave{500};
constexpr Duration time_to_clean_up{2000};

class ProcessLink final : public Link {
 public:
  explicit ProcessLink(std::unique_ptr<net::Process> process) : process_(std::move(process)) {}

  Result<void> send(std::string message, const Deadline& /*deadline*/) override {
    return process_->send(std::move(message)).map_error([this](const Error& error) {
      return obituary(error);
    });
  }

  Result<std::string> receive() override {
    return process_->receive().map_error([this](const Error& error) { return obituary(error); });
  }

  // First the end of its input, then SIGTERM. The Process's destructor kills what is left of the group.
  void close(bool is_stuck) override {
    process_->close();
    if (!is_stuck && process_->wait(time_to_leave)) return;
    process_->signal(SIGTERM);
    if (!process_->wait(is_stuck ? time_to_leave : time_to_clean_up)) process_->signal(SIGKILL);
  }

  std::string last_words() override { return process_->last_words(); }

 private:
  Error obituary(const Error& error) {
    // If it was cut off for sending too much, its end is the effect and not the cause.
    if (error.code == ErrorCode::too_large) return as_lost(error);
    const auto ending = process_->wait(time_to_leave);
    return ending ? Error{ErrorKind::unavailable, *ending} : as_lost(error);
  }

  std::unique_ptr<net::Process> process_;
};

class WebSocketLink final : public Link {
 public:
  explicit WebSocketLink(std::unique_ptr<net::Channel> channel) : channel_(std::move(channel)) {}

  Result<void> send(std::string message, const Deadline& /*deadline*/) override {
    return channel_->send(std::move(message)).map_error(as_lost);
  }
  Result<std::string> receive() override { return channel_->receive().map_error(as_lost); }
  void close(bool /*is_stuck*/) override { channel_->close(); }

 private:
  std::unique_ptr<net::Channel> channel_;
};

// Messages go out as POSTs, and come in on one long stream of events.
class SseLink final : public Link {
 public:
  SseLink(net::HttpClient client, net::HttpRequest post, net::EventStream events)
      : client_(std::move(client)), post_(std::move(post)), events_(std::move(events)) {}

  Result<void> send(std::string message, const Deadline& deadline) override {
    net::HttpRequest request = post_;
    request.body = std::move(message);
    const net::HttpResponse response = HAG_TRY(client_.fetch(request, deadline).map_error(as_lost));
    if (!response.is_ok()) return tl::unexpected(as_refused(response.status));
    return {};
  }

  Result<std::string> receive() override {
    for (;;) {
      auto event = HAG_TRY(events_.next(until_closed_).map_error(as_lost));
      if (!event) return unavailable("closed its stream of events");
      if (event->name == "message") return std::move(event->data);
    }
  }

  void close(bool /*is_stuck*/) override { until_closed_.cancellation().cancel(); }

 private:
  net::HttpClient client_;
  net::HttpRequest post_;
  net::EventStream events_;
  Deadline until_closed_{std::chrono::years(10), {}};
};

// What launchers such as npx and uvx need in order to find and fetch a server, and nothing that holds a
// model's key.
std::vector<std::string> environment_for(const Config& config) {
  std::map<std::string, std::string> variables;
  for (const char* name :
       {"HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER", "LANG", "TMPDIR", "HTTP_PROXY", "http_proxy",
        "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS",
        "NPM_CONFIG_REGISTRY", "npm_config_registry"}) {
    if (std::string value = environment_variable(name); !value.empty()) variables[name] = std::move(value);
  }
  for (const auto& [name, value] : config.environment) variables[name] = value;
  std::vector<std::string> entries;
  entries.reserve(variables.size());
  for (const auto& [name, value] : variables) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

}  // namespace

Result<std::unique_ptr<Link>> start_process_link(const Config& config) {
  auto process = net::Process::start({.program = config.command,
                                      .arguments = config.arguments,
                                      .environment = environment_for(config),
                                      .working_folder = config.working_folder});
  if (process) return std::make_unique<ProcessLink>(std::move(*process));
  Error error = as_lost(process.error());
  if (config.command.find(' ') != std::string::npos) {
    error.hints.emplace_back("`command` is the program alone; its arguments go in `args`");
  }
  return tl::unexpected(std::move(error));
}

Result<std::unique_ptr<Link>> open_websocket_link(const Config& config, const Deadline& deadline) {
  net::Headers headers = config.headers;
  headers.emplace_back("Sec-WebSocket-Protocol", "mcp");
  auto channel = HAG_TRY(net::connect_websocket(config.url, headers, deadline).map_error(as_lost));
  return std::make_unique<WebSocketLink>(std::move(channel));
}

Result<std::unique_ptr<Link>> open_sse_link(const Config& config, const Deadline& deadline) {
  const net::HttpClient client;
  net::HttpRequest request{.url = config.url, .headers = config.headers};
  request.headers.emplace_back("Accept", "text/event-stream");
  auto stream = HAG_TRY(client.open(request, deadline).map_error(as_lost));
  if (!stream->head().is_ok()) return tl::unexpected(as_refused(stream->head().status));

  net::EventStream events(std::move(stream));
  std::optional<net::ServerEvent> event;
  do {
    event = HAG_TRY(events.next(deadline).map_error(as_lost));
    if (!event) return unavailable("does not speak MCP at that URL");
  } while (event->name != "endpoint");

  const net::Url base = net::parse_url(config.url).value_or(net::Url());
  const auto endpoint = net::resolve_url(base, event->data);
  if (!endpoint || endpoint->origin() != base.origin()) {
    return unavailable("asked for messages at another origin, to which its headers must not go");
  }
  net::HttpRequest post{.method = "POST", .url = endpoint->text(), .headers = config.headers};
  post.headers.emplace_back("Content-Type", "application/json");
  return std::make_unique<SseLink>(client, std::move(post), std::move(events));
}

}  // namespace hag::mcp
