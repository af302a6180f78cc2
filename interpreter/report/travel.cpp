#include "interpreter/report/travel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <hag/json.hpp>

#include "interpreter/report/snapshot_masker.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/credentials.hpp"

namespace hag::report {
namespace {

using protocol::DomLog;

constexpr size_t most_notices = 200;

// In order of time, and without those that build on one that was dropped.
std::vector<DomLog::Snapshot> usable_snapshots(std::vector<DomLog>& logs) {
  std::vector<DomLog::Snapshot> usable;
  std::set<std::string> begun;
  for (DomLog& log : logs) {
    for (DomLog::Snapshot& snapshot : log.snapshots) {
      if (snapshot.is_whole) begun.insert(snapshot.frame);
      if (begun.contains(snapshot.frame)) usable.push_back(std::move(snapshot));
    }
  }
  std::ranges::stable_sort(usable, {}, &DomLog::Snapshot::time);
  return usable;
}

// Nothing for a text that is neither a style sheet nor a drawing, such as a page of errors in an image's
// place.
std::string file_of(const DomLog::Response& response, const Secrets& secrets) {
  const std::string& type = response.mime_type;
  if (type == "text/css") return secrets.mask(response.body);
  if (type == "image/svg+xml") return "data:image/svg+xml;base64," + to_base64(secrets.mask(response.body));
  // Browsers tell an image or a font by its bytes.
  return is_readable(response.body) ? "" : "data:application/octet-stream;base64," + to_base64(response.body);
}

}  // namespace

bool is_readable(std::string_view bytes) {
  return std::ranges::none_of(bytes, [](char byte) { return static_cast<unsigned char>(byte) < '\t'; });
}

size_t size_of(const Travel& travel) {
  size_t bytes = 0;
  for (const Snapshot& snapshot : travel.snapshots) bytes += sizeof(snapshot) + snapshot.json.size();
  return bytes;
}

TravelBuilder::TravelBuilder(std::vector<DomLog> logs, const Secrets& secrets, Clock::time_point start) {
  add_snapshots(usable_snapshots(logs), secrets, start);
  for (const DomLog& log : logs) {
    for (const auto& [name, frame] : log.frames) travel_.links.push_back({name, frame});
    for (const DomLog::Response& response : log.responses) add_resource(response, secrets);
  }
}

void TravelBuilder::add_snapshots(const std::vector<DomLog::Snapshot>& snapshots, const Secrets& secrets,
                                  Clock::time_point start) {
  SnapshotMasker masker(secrets);
  for (const DomLog::Snapshot& snapshot : snapshots) masker.study(snapshot.frame, snapshot.json);
  for (const DomLog::Snapshot& snapshot : snapshots) {
    Result<Value> parsed = parse_value(snapshot.json);
    if (!parsed || !parsed->is(Value::Type::object)) continue;
    const Value masked = masker.masked(std::move(*parsed));
    if (const Value* step = masked.find("step"))
      ends_[static_cast<size_t>(step->number_or(0))].push_back(std::ssize(marks_));
    marks_.push_back({snapshot.time, masked["mark"].text_or_empty(), masked["targets"]});
    travel_.snapshots.push_back(
        {std::chrono::floor<Duration>(snapshot.time - start).count(), snapshot.frame, dump_value(masked)});
    add_notices(masked["notices"]);
  }
}

// For the latest snapshot.
void TravelBuilder::add_notices(const Value& texts) {
  const Snapshot& snapshot = travel_.snapshots.back();
  std::map<std::string, size_t> gone = std::exchange(shown_[snapshot.frame], {});
  std::map<std::string, size_t>& shown = shown_[snapshot.frame];
  std::vector<Notice>& notices = travel_.notices;
  for (const Value& text : texts.list_or_empty()) {
    if (auto known = gone.extract(text.text_or_empty())) {
      shown.insert(std::move(known));
    } else if (shown.emplace(text.text_or_empty(), notices.size()).second) {
      notices.push_back(
          {text.text_or_empty(), snapshot.start_ms, std::nullopt, std::ssize(travel_.snapshots) - 1});
    }
  }
  for (const auto& [text, index] : gone) notices[index].end_ms = snapshot.start_ms;
}

void TravelBuilder::add_resource(const DomLog::Response& response, const Secrets& secrets) {
  // A picture that was asked for with a secret may well show it.
  if (!response.is_resource ||
      (response.mime_type != "text/css" && secrets.mask(response.url) != response.url))
    return;
  std::string file = file_of(response, secrets);
  if (file.empty()) return;
  const std::string name = fmt::format("{:x}-{:x}", std::hash<std::string>()(file), file.size());
  travel_.resources.push_back({net::mask_address(secrets.mask(response.url)), name});
  travel_.files.emplace(name, std::move(file));
}

Travel TravelBuilder::take() {
  std::vector<Notice>& notices = travel_.notices;
  notices.erase(notices.begin(),
                notices.end() - static_cast<std::ptrdiff_t>(std::min(notices.size(), most_notices)));
  return std::move(travel_);
}

Count TravelBuilder::count_until(Clock::time_point time) const {
  return std::ranges::upper_bound(marks_, time, {}, &Mark::time) - marks_.begin();
}

// Among the snapshots that came during the step; -1 if there is none.
Count TravelBuilder::first_marked(const StepEnd& step, std::string_view kind) const {
  for (Count at = count_until(step.previous), end = count_until(step.time); at < end; ++at) {
    if (marks_[at].kind == kind) return at;
  }
  return -1;
}

// The step may have waited for its element, or scrolled to it, after it first found it.
Count TravelBuilder::before_input(const StepEnd& step) const {
  const Count first = first_marked(step, "input");
  for (Count at = count_until(step.time) - 1; first >= 0 && at > first; --at) {
    if (marks_[at].kind == "input" && travel_.snapshots[at].frame == travel_.snapshots[first].frame)
      return at;
  }
  return first;
}

Stop TravelBuilder::stop_of(const StepEnd& step, const StepEnd* next) const {
  const Count input = before_input(step);
  Stop stop{step.tab, input, count_until(step.time) - 1, input};
  if (input < 0) stop.before = std::max(first_marked(step, "settled"), count_until(step.previous) - 1);
  if (const auto earlier = ends_.find(step.number - 1); input < 0 && earlier != ends_.end())
    stop.before = std::max(stop.before, earlier->second.back());
  if (const auto ends = ends_.find(step.number); ends != ends_.end()) {
    stop.after = std::max(stop.after, ends->second.back());
    for (const Count at : ends->second) {
      if (step.is_check && input < 0 && !marks_[at].targets.list_or_empty().empty()) stop.target = at;
    }
  }
  // A step's effects are over only when the next one has waited for them.
  if (next != nullptr && next->tab == step.tab && !step.is_check)
    stop.after = std::max(stop.after, first_marked(*next, "settled"));
  stop.before = std::min(stop.before, stop.after);
  return stop;
}

}  // namespace hag::report
