#include "runtime/protocol/open_requests.hpp"

#include <algorithm>
#include <cctype>
#include <set>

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

}  // namespace

void OpenRequests::note_input(Time now) {
  cause_at_ = now;
  has_had_input_ = true;
  std::set<std::string> polled;
  for (const auto& [id, request] : open_) {
    if (request.is_background) polled.insert(request.address);
  }
  // A step that asks for page after page is no poll.
  std::erase_if(answered_, [&](const auto& one) { return !polled.contains(one.first); });
  for (auto& [id, request] : open_) request.round = request.is_background ? request.round : -1;
}

int OpenRequests::round_of(const std::string& address, Time now) const {
  const auto before = answered_.find(address);
  if (before == answered_.end()) return 0;
  const bool overlaps =
      std::ranges::any_of(open_, [&](const auto& one) { return one.second.address == address; });
  return overlaps || now - before->second.time < shortest_pause ? before->second.round + 1 : 0;
}

void OpenRequests::begin(const std::string& id, const std::string& url, bool is_script, Time now) {
  std::string address = polled_address(url);
  const int round = round_of(address, now);
  const bool is_background = round >= rounds_of_a_poll || now - cause_at_ > slowest_answer;
  // A redirect keeps its id.
  open_.try_emplace(id, Request{std::move(address), now, round, is_script, is_background, has_had_input_});
}

void OpenRequests::doubt(const std::string& id, Time now) {
  if (const auto found = open_.find(id); found != open_.end()) found->second.last_data = now;
}

void OpenRequests::note_data(const std::string& id, Time now) {
  if (const auto found = open_.find(id); found != open_.end() && found->second.last_data) doubt(id, now);
}

void OpenRequests::end(const std::string& id, bool is_parsing, Time now) {
  constexpr size_t most_remembered = 1000;
  const auto entry = open_.extract(id);
  if (!entry) return;
  const Request& request = entry.mapped();
  last_answer_ = now;
  if (answered_.size() >= most_remembered) answered_.clear();
  const bool is_long_poll = request.round >= 0 && now - request.start > slowest_answer;
  answered_[request.address] = {now, is_long_poll ? rounds_of_a_poll : request.round};
  if (request.is_background || (is_parsing && request.is_script)) return;
  ++answers_;
  if (request.is_script) last_script_ = now;
}

bool OpenRequests::is_active(Time now) const {
  constexpr Duration time_to_render(100);
  return now - last_answer_ < time_to_render ||
         std::ranges::any_of(open_, [&](const auto& one) { return now - one.second.start < slowest_answer; });
}

bool OpenRequests::is_awaited(Duration patience, Time now) const {
  // A script is compiled on another thread, and nothing tells when a module that is imported has run.
  constexpr Duration time_to_compile(50);
  constexpr Duration longest_stall(500);
  return now - last_script_ < time_to_compile || std::ranges::any_of(open_, [&](const auto& one) {
           const Request& request = one.second;
           return !request.is_background && now - request.last_data.value_or(now) < longest_stall &&
                  now - request.start < (request.follows_input ? patience : slowest_answer);
         });
}

}  // namespace hag::protocol
