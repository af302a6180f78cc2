#include "runtime/protocol/open_requests.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "runtime/core/globs.hpp"
#include "runtime/core/text.hpp"

namespace hag::protocol {
namespace {

// An address that is asked for this often with no pause and no step in between is being polled.
constexpr int rounds_of_a_poll = 3;
constexpr Duration shortest_pause(100);

std::string polled_address(std::string url) {
  const auto query = std::ranges::find(url, '?');
  url.erase(std::remove_if(query, url.end(), [](unsigned char one) { return std::isdigit(one) != 0; }),
            url.end());
  return url;
}

std::string path_of(const std::string& url) {
  return url.substr(0, url.find('?'));
}

// Socket.IO, SockJS, SignalR, CometD, Firestore, Matrix and most home-made ones say so in their addresses.
bool is_named_as_poll(const std::string& url) {
  constexpr std::array marks = {"longpoll",        "long-poll",       "long_poll", "polling",
                                "/comet",          "/signalr",        "/sockjs",   "/socket.io/",
                                "/listen/channel", "feed=continuous", "timeout=",  "watch=true"};
  const std::string lowered = lower_ascii(url);
  const std::string path = path_of(lowered);
  return path.ends_with("poll") || path.ends_with("poll/") ||
         std::ranges::any_of(marks,
                             [&](const char* mark) { return lowered.find(mark) != std::string::npos; });
}

}  // namespace

bool OpenRequests::Request::is_stalled(Time now) const {
  constexpr Duration longest_stall(500);
  return now - last_data.value_or(now) >= longest_stall;
}

void OpenRequests::note_input(Time now) {
  cause_at_ = now;
  has_had_input_ = true;
  fetched_paths_.clear();
  std::set<std::string> polled;
  for (auto& [id, request] : open_) {
    // The step has waited for it, and found that it could go on.
    request.is_background = request.is_background || now - request.start >= slowest_answer;
    if (request.is_background)
      polled.insert(request.address);
    else
      request.round = -1;
  }
  // A step that asks for page after page is no poll.
  std::erase_if(answered_, [&](const auto& one) { return !polled.contains(one.first); });
}

int OpenRequests::round_of(const std::string& address, Time now) const {
  const auto before = answered_.find(address);
  if (before == answered_.end()) return 0;
  const bool overlaps =
      std::ranges::any_of(open_, [&](const auto& one) { return one.second.address == address; });
  return overlaps || now - before->second.time < shortest_pause ? before->second.round + 1 : 0;
}

// Whether the page has asked for the same by itself, as a poll with a cursor does.
bool OpenRequests::is_repeat(const Asked& asked) const {
  return fetched_paths_.contains(path_of(asked.url)) || std::ranges::any_of(open_, [&](const auto& one) {
           return one.second.is_background && one.second.asked.url == asked.url;
         });
}

void OpenRequests::begin(const std::string& id, const Asked& asked, Time now) {
  constexpr Duration longest_follow_up(1000);
  std::string address = polled_address(asked.url);
  const int round = round_of(address, now);
  if (const auto before = answered_.find(address); before != answered_.end() && before->second.was_held)
    long_polls_.insert(address);
  const bool may_be_poll = is_repeat(asked) || (!asked.is_script && is_named_as_poll(asked.url));
  // What a slow answer leads to belongs to the same step.
  const bool has_cause =
      now - cause_at_ <= slowest_answer || (!may_be_poll && now - last_awaited_answer_ <= longest_follow_up);
  const bool is_background = round >= rounds_of_a_poll || !has_cause || long_polls_.contains(address);
  // A redirect keeps its id.
  open_.try_emplace(
      id, Request{asked, std::move(address), now, round, is_background, has_had_input_ && !may_be_poll});
}

void OpenRequests::ignore(const Text& url) {
  for (auto& [id, request] : open_)
    request.is_background = request.is_background || url_matches(request.asked.url, url);
}

void OpenRequests::doubt(const std::string& id, Time now) {
  if (const auto found = open_.find(id); found != open_.end()) found->second.last_data = now;
}

void OpenRequests::note_data(const std::string& id, Time now) {
  if (const auto found = open_.find(id); found != open_.end() && found->second.last_data) doubt(id, now);
}

void OpenRequests::end(const std::string& id, bool is_parsing, Time now) {
  constexpr size_t most_remembered = 1000;
  others_.erase(id);
  const auto entry = open_.extract(id);
  if (!entry) return;
  const Request& request = entry.mapped();
  last_answer_ = now;
  if (answered_.size() >= most_remembered) answered_.clear();
  if (fetched_paths_.size() >= most_remembered) fetched_paths_.clear();
  const bool was_held = request.is_background && now - request.start > slowest_answer;
  answered_[request.address] = {now, request.round, was_held};
  if (was_held || (request.round >= 0 && request.asked.method == "GET"))
    fetched_paths_.insert(path_of(request.asked.url));
  if (request.is_background || (is_parsing && request.asked.is_script)) return;
  ++answers_;
  last_awaited_answer_ = now;
  if (request.asked.is_script) last_script_ = now;
}

bool OpenRequests::is_active(Time now) const {
  constexpr Duration time_to_render(100);
  return now - last_answer_ < time_to_render ||
         std::ranges::any_of(open_, [&](const auto& one) { return now - one.second.start < slowest_answer; });
}

bool OpenRequests::is_listening(Time now) const {
  return !others_.empty() ||
         std::ranges::any_of(open_, [&](const auto& one) { return !one.second.is_stalled(now); });
}

bool OpenRequests::is_awaited(Duration patience, Time now) const {
  // A script is compiled on another thread, and nothing tells when a module that is imported has run.
  constexpr Duration time_to_compile(50);
  return now - last_script_ < time_to_compile || std::ranges::any_of(open_, [&](const auto& one) {
           const Request& request = one.second;
           return !request.is_background && !request.is_stalled(now) &&
                  now - request.start < (request.is_owed ? patience : slowest_answer);
         });
}

std::optional<OpenRequests::Unanswered> OpenRequests::unanswered(Time now) const {
  const auto weight = [](const Request& one) { return std::pair(one.is_owed, one.asked.method != "GET"); };
  const Request* found = nullptr;
  for (const auto& [id, request] : open_) {
    if (request.is_background || request.is_stalled(now)) continue;
    if (found == nullptr || weight(request) > weight(*found)) found = &request;
  }
  if (found == nullptr) return std::nullopt;
  const Asked& asked = found->asked;
  return Unanswered{asked.method + " " + path_of(asked.url), found->is_owed, asked.method != "GET"};
}

}  // namespace hag::protocol
