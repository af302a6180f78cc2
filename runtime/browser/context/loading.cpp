#include "runtime/browser/context/loading.hpp"

#include <fmt/format.h>

#include "runtime/browser/context/script.hpp"

namespace hag::browser {
namespace {

using Navigation = protocol::Frame::Navigation;

// The outermost frame around `frame` that is not ready, if any. Needs the lock.
std::pair<std::string, protocol::Frame*> unready_frame(const FrameRef& frame) {
  std::pair<std::string, protocol::Frame*> unready;
  auto& frames = frame.tab->frames;
  if (frame.tab->is_closed || frame.tab->is_crashed) return unready;
  for (auto found = frames.find(frame.id); found != frames.end(); found = frames.find(found->second.parent)) {
    if (!found->second.is_ready()) unready = {found->first, &found->second};
  }
  return unready;
}

// A page can ask for a navigation that never starts: it is cancelled, blocked, or handled by a script.
// No event says so. But a real one has left the page by its next task, and starts a moment after that.
Result<void> resolve_request(Context& context, const FrameRef& frame, const Deadline& deadline) {
  const protocol::Frame before = HAG_TRY(context.state_of(frame));
  const ScriptCall next_task = HAG_TRY(start_call(context, frame, "nextTask", {}, deadline));
  const auto now = [&] {
    const auto found = frame.tab->frames.find(frame.id);
    return found != frame.tab->frames.end() && found->second.navigation == Navigation::requested
               ? &found->second
               : nullptr;
  };
  auto& driver = context.driver();
  HAG_TRY(
      driver.wait_until([&] { return now() == nullptr || next_task.call->result; }, with_grace(deadline)));
  const auto is_decided = [&] { return now() == nullptr || now()->moves != before.moves; };
  std::ignore = driver.wait_until(is_decided, Deadline(Duration(150), deadline.cancellation()));
  driver.locked([&] {
    if (now() != nullptr) now()->navigation = Navigation::none;
  });
  return {};
}

}  // namespace

bool is_loading(Context& context, const FrameRef& frame) {
  return context.driver().locked([&] { return unready_frame(frame).second != nullptr; });
}

Result<void> await_loaded(Context& context, const FrameRef& frame, const Deadline& deadline) {
  for (;;) {
    std::string requested;
    std::string url;
    bool is_parsing = false;
    const auto is_ready_or_requested = [&] {
      const auto [id, state] = unready_frame(frame);
      if (state == nullptr) return true;
      if (state->navigation == Navigation::requested) requested = id;
      is_parsing = state->navigation == Navigation::none;
      url = is_parsing ? state->url : state->pending_url;
      return !requested.empty();
    };
    auto waited = context.driver().wait_until(is_ready_or_requested, deadline);
    if (!waited && waited.error().code == ErrorCode::timed_out) {
      return did_not_load(url, is_parsing, deadline);
    }
    if (!waited || requested.empty()) return waited;
    auto resolved = resolve_request(context, {frame.tab, requested}, deadline);
    if (!resolved && (resolved.error().code != ErrorCode::gone || deadline.is_over())) return resolved;
  }
}

Result<void> finish_navigation(Context& context, const FrameRef& frame, int moves, const Deadline& deadline) {
  // The frame may have gone with its parent's document, so the top one is waited for separately.
  auto loaded = await_loaded(context, frame, deadline);
  if (loaded && !frame.is_top()) loaded = await_loaded(context, top_of(frame.tab), deadline);
  if (!loaded && loaded.error().code == ErrorCode::timed_out) {
    // While a navigation is pending, the tab answers nothing.
    context.driver().tell(*frame.tab, TabCommand::stop_loading);
  }
  HAG_TRY(loaded.map_error(protocol::without_code));
  const auto top = context.state_of(top_of(frame.tab));
  if (!top) return top.error().code == ErrorCode::gone ? Result<void>() : tl::unexpected(top.error());
  return top->moves == moves ? Result<void>() : check_load(top->url, top->load_error);
}

bool is_fetching(Context& context, const protocol::Tab& tab) {
  return context.driver().locked([&] { return tab.requests.is_active(Clock::now()); });
}

tl::unexpected<Error> did_not_load(const std::string& url, bool has_come, const Deadline& deadline) {
  return failure(ErrorCode::timed_out,
                 fmt::format("{} did not load within {}", url, to_string(Value(deadline.limit()))),
                 {has_come ? "it came, but did not reach DOMContentLoaded" : "the server did not answer"});
}

Result<void> check_load(const std::string& url, const std::string& code) {
  if (code.empty() || code == "net::ERR_HTTP_RESPONSE_CODE_FAILURE") return {};
  constexpr std::array<std::pair<std::string_view, std::string_view>, 12> causes = {{
      {"CONNECTION_REFUSED", "nothing is listening at that address; is the server running?"},
      {"NAME_NOT_RESOLVED", "the host's name is not known"},
      {"EMPTY_RESPONSE", "the server closed the connection without an answer"},
      {"FILE_NOT_FOUND", "there is no such file"},
      {"ERR_CERT_", "the server's certificate is not trusted; --ignore-https-errors accepts it"},
      {"INVALID_AUTH_CREDENTIALS", "the server asks for a password: see --http-auth"},
      {"BLOCKED_BY_CLIENT", "the script has blocked that address"},
      {"UnsupportedProtocol", "Lightpanda opens no files; --serve gives their folder an address"},
      {"PROXY_CONNECTION", "the proxy cannot be reached"},
      {"TUNNEL_CONNECTION", "the proxy refused, or could not reach the server"},
      {"TOO_MANY_REDIRECTS", "the server's redirects go round in a circle"},
      {"ABORTED", "the server sent no page, or the page that was open refused to be left"},
  }};
  std::vector<std::string> hints;
  for (const auto& [part, cause] : causes) {
    if (code.find(part) != std::string::npos) hints.emplace_back(cause);
  }
  return failure(fmt::format("cannot load {}: {}", url, code), hints);
}

}  // namespace hag::browser
