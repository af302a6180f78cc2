#include "runtime/protocol/dom_log.hpp"

#include <algorithm>

namespace hag::protocol {
namespace {

size_t size_in_log(const DomLog::Snapshot& snapshot) {
  return sizeof(snapshot) + snapshot.json.size();
}

size_t size_in_log(const DomLog::Response& response) {
  return sizeof(response) + response.url.size() + response.body.size();
}

// Drops the oldest of those that `may_go`, until there is room for a while.
template <class Entry>
void make_room(std::deque<Entry>& entries, size_t& bytes, size_t most, auto may_go) {
  std::deque<Entry> kept;
  for (Entry& entry : entries) {
    if (bytes > most * 3 / 4 && may_go(entry)) {
      bytes -= size_in_log(entry);
    } else {
      kept.push_back(std::move(entry));
    }
  }
  entries = std::move(kept);
}

}  // namespace

void DomLog::add(Snapshot snapshot) {
  snapshot_bytes += size_in_log(snapshot);
  snapshots.push_back(std::move(snapshot));
  if (snapshot_bytes <= max_snapshot_bytes) return;
  has_dropped_snapshots = true;
  // What a frame shows now goes last, however old it is.
  std::map<std::string, Clock::time_point> latest_whole;
  for (const Snapshot& one : snapshots) {
    if (one.is_whole) latest_whole[one.frame] = one.time;
  }
  make_room(snapshots, snapshot_bytes, max_snapshot_bytes,
            [&](const Snapshot& one) { return one.time < latest_whole[one.frame]; });
  make_room(snapshots, snapshot_bytes, max_snapshot_bytes, [](const Snapshot&) { return true; });
}

void DomLog::add(Response response) {
  response_bytes += size_in_log(response);
  responses.push_back(std::move(response));
  if (response_bytes <= max_response_bytes) return;
  make_room(responses, response_bytes, max_response_bytes,
            [](const Response& one) { return !one.is_resource; });
  make_room(responses, response_bytes, max_response_bytes,
            [](const Response& one) { return one.mime_type != "text/css"; });
  make_room(responses, response_bytes, max_response_bytes, [](const Response&) { return true; });
}

}  // namespace hag::protocol
