// Streamable HTTP: each message is a POST, whose response is JSON or a stream of events.
#include <mutex>

#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "runtime/mcp/transport.hpp"
#include "runtime/net/event_stream.hpp"

namespace hag::mcp {
namespace {

// A stream ends just after its response. Seeing that end lets the connection be used again.
constexpr Duration wait_for_stream_end{10};

bool holds_events(const net::HttpResponse& head) {
  return head.is_ok() &&
         lower_ascii(net::header_value(head.headers, "Content-Type")).starts_with("text/event-stream");
}

class HttpTransport final : public Transport {
 public:
  explicit HttpTransport(const Config& config) : url_(config.url), headers_(config.headers) {}
  HttpTransport(const HttpTransport&) = delete;
  HttpTransport& operator=(const HttpTransport&) = delete;
  ~HttpTransport() override {
    if (!session_.empty()) client_.fetch(request_for("DELETE", {}), brief_deadline());
  }

  Result<Answer> exchange(const Message& message, const Deadline& deadline) override {
    auto answer = post(message, deadline);
    if (!answer && deadline.is_over()) return no_answer(deadline);
    return answer;
  }

 private:
  Result<Answer> post(const Message& message, const Deadline& deadline) {
    const net::HttpRequest request = request_for("POST", message);
    auto stream = HAG_TRY(client_.open(request, deadline).map_error(as_lost));
    if (message.body["method"] == Value("initialize")) {
      const std::lock_guard lock(mutex_);
      session_ = net::header_value(stream->head().headers, "Mcp-Session-Id");
    }
    const Value& id = message.body["id"];
    if (holds_events(stream->head())) {
      return id.is_null() ? Answer() : follow(net::EventStream(std::move(stream)), id, deadline);
    }
    const net::HttpResponse response = HAG_TRY(stream->finish(deadline).map_error(as_lost));
    Answer answer{.refusal = response.is_ok() ? 0 : response.status,
                  .lost_session = response.status == 404 &&
                                  !net::header_value(request.headers, "Mcp-Session-Id").empty()};
    for (const Value& candidate : messages_in(response.body)) {
      // A request that was turned away unread gets an error with no id.
      if (candidate["id"] == id || candidate["id"].is_null()) answer.body = candidate;
    }
    if (response.is_ok() && !id.is_null() && answer.body.is_null())
      return unavailable("does not speak MCP at that URL");
    return answer;
  }

  // Reads events up to the response, and takes the stream up again where the server has chosen to break it
  // off.
  Result<Answer> follow(net::EventStream events, const Value& id, const Deadline& deadline) {
    for (;;) {
      const auto event = HAG_TRY(events.next(deadline).map_error(as_lost));
      if (!event) {
        HAG_TRY(resume(events, deadline));
        continue;
      }
      for (const Value& message : messages_in(event->data)) {
        if (message["method"].is_null() && message["id"] == id) {
          events.next(deadline.at_most(wait_for_stream_end));
          return Answer{.body = message};
        }
        const Value response = response_to_server(message);
        if (!response.is_null()) client_.fetch(request_for("POST", {.body = response}), deadline);
      }
    }
  }

  Result<void> resume(net::EventStream& events, const Deadline& deadline) {
    if (events.last_id().empty()) return unavailable("closed its stream before it answered");
    HAG_TRY(deadline.at_most(events.retry_delay()).sleep());
    const Message from{.headers = {{"Last-Event-ID", events.last_id()}}};
    auto stream = HAG_TRY(client_.open(request_for("GET", from), deadline).map_error(as_lost));
    if (!holds_events(stream->head())) return unavailable("closed its stream before it answered");
    events.resume(std::move(stream));
    return {};
  }

  net::HttpRequest request_for(const char* method, const Message& message) {
    net::HttpRequest request{.method = method, .url = url_, .headers = headers_};
    request.headers.insert(request.headers.end(), message.headers.begin(), message.headers.end());
    request.headers.emplace_back("Accept", "application/json, text/event-stream");
    if (!message.body.is_null()) {
      request.headers.emplace_back("Content-Type", "application/json");
      request.body = dump_value(message.body);
    }
    if (message.body["method"] == Value("initialize")) return request;

    const std::lock_guard lock(mutex_);
    if (!session_.empty()) request.headers.emplace_back("Mcp-Session-Id", session_);
    // The transport's own requests repeat the version that the client's have.
    if (std::string version = net::header_value(message.headers, "MCP-Protocol-Version"); !version.empty()) {
      version_ = std::move(version);
    } else if (!version_.empty()) {
      request.headers.emplace_back("MCP-Protocol-Version", version_);
    }
    return request;
  }

  std::string url_;
  net::Headers headers_;
  net::HttpClient client_;
  std::mutex mutex_;
  std::string session_;
  std::string version_;
};

}  // namespace

std::unique_ptr<Transport> make_http_transport(const Config& config) {
  return std::make_unique<HttpTransport>(config);
}

}  // namespace hag::mcp
