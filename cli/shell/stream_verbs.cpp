// hag stream: serves the current tab as moving pictures, on loopback and behind a token.
#include <fmt/format.h>
#include <re2/re2.h>

#include <charconv>
#include <condition_variable>

#include "cli/session/live_session.hpp"
#include "embedded/live_view.hpp"
#include "runtime/browser/screencast.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/gate.hpp"
#include "runtime/net/http_server.hpp"

namespace hag::cli::shell {
namespace {

constexpr size_t most_viewer_connections = 16;

// The latest picture. A slow viewer misses those in between, and holds nobody up.
class Screen {
 public:
  void show(std::string jpeg) {
    const std::lock_guard lock(mutex_);
    picture_ = std::make_shared<const std::string>(std::move(jpeg));
    changed_.notify_all();
  }

  // A browser draws a part only once the next has begun, so each is followed at once by the next one's head.
  void play(net::ReplyStream& viewer) {
    constexpr std::string_view next_part = "\r\n--picture\r\nContent-Type: image/jpeg\r\n\r\n";
    viewer.write(next_part.substr(2));
    for (std::shared_ptr<const std::string> sent; viewer.is_open();) {
      std::unique_lock lock(mutex_);
      if (!changed_.wait_for(lock, Duration(100), [&] { return picture_ != sent; })) continue;
      sent = picture_;
      lock.unlock();
      if (!viewer.write(*sent + std::string(next_part))) return;
    }
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::shared_ptr<const std::string> picture_;
};

class LiveView : public SessionObserver {
 public:
  Result<void> listen(int port, const std::string& session) {
    std::string page(embedded::live_view);
    RE2::GlobalReplace(&page, "@SESSION@", session);
    RE2::GlobalReplace(&page, "@TOKEN@", token_);
    server_ = HAG_TRY(net::HttpServer::start(
        {.port = port, .max_body_bytes = 0, .max_connections = most_viewer_connections},
        [this, page](const net::HttpRequest& request) { return answer(request, page); }));
    return {};
  }

  std::string url() const { return server_->origin() + "/?token=" + token_; }
  int port() const { return server_->port(); }

  void follow(Page& page) override {
    screencast_.emplace(page.context(), [this](std::string jpeg) { screen_.show(std::move(jpeg)); });
    after_verb(page);
  }

  void after_verb(Page& page) override { screencast_->film(page.context().tab().value_or(nullptr)); }
  void after_step(Page& page, const Step& /*step*/, const browser::HealRequests& /*heals*/) override {
    after_verb(page);
  }

 private:
  net::Reply answer(const net::HttpRequest& request, const std::string& page) {
    std::optional<net::Refusal> refusal = net::check_host_and_origin(request);
    if (!refusal) refusal = net::check_token(request, token_, net::TokenPlace::header_or_query);
    if (refusal) return net::plain_reply(refusal->status, refusal->message);
    const std::string_view path = net::path_of(request);
    if (request.method != "GET" || (path != "/" && path != "/frames"))
      return net::plain_reply(404, "there is nothing here");
    net::Reply reply{.headers = {{"Cache-Control", "no-store"},
                                 {"Referrer-Policy", "no-referrer"},
                                 {"Content-Security-Policy",
                                  "default-src 'none'; img-src 'self' data:; style-src 'unsafe-inline'"}}};
    if (path == "/") {
      reply.headers.emplace_back("Content-Type", "text/html; charset=utf-8");
      reply.body = page;
    } else {
      reply.headers.emplace_back("Content-Type", "multipart/x-mixed-replace; boundary=picture");
      reply.stream = [this](net::ReplyStream& viewer) { screen_.play(viewer); };
    }
    return reply;
  }

  std::string token_ = net::random_token();
  Screen screen_;
  // These two use the screen from other threads, so they end first.
  std::optional<browser::Screencast> screencast_;
  std::unique_ptr<net::HttpServer> server_;
};

Result<Answer> start_stream(const Invocation& call) {
  const std::string digits = call.arguments.last("--port").value_or("0");
  std::uint16_t port = 0;
  if (const auto [end, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), port);
      problem != std::errc() || *end != '\0') {
    return usage_error("--port needs a number up to 65535, not " + quote(digits));
  }
  if (call.session.observer<LiveView>() == nullptr) {
    auto view = std::make_unique<LiveView>();
    HAG_TRY(view->listen(port, call.session.name()));
    call.session.attach(std::move(view));
  }
  const LiveView& view = *call.session.observer<LiveView>();
  if (port != 0 && port != view.port())
    return usage_error(fmt::format("the live view is on port {} already", view.port()),
                       {"end it with: hag stream stop"});
  return Answer{view.url(), {{"url", view.url()}}, true};
}

Result<Answer> stop_stream(const Invocation& call) {
  if (call.session.observer<LiveView>() == nullptr)
    return usage_error("no live view is running", {"start one with: hag stream start"});
  call.session.detach<LiveView>();
  return Answer();
}

}  // namespace

std::vector<Verb> stream_verbs() {
  return {{"stream start",
           "",
           "Serve a live view of the current tab, and print its address",
           start_stream,
           Needs::any_page,
           {{"--port", "N", "The port on 127.0.0.1 (default: any free one)"}}},
          {"stream stop", "", "End it", stop_stream, Needs::session}};
}

}  // namespace hag::cli::shell
