#include "interpreter/report/page_watch.hpp"

#include <algorithm>

namespace hag::report {
namespace {

constexpr size_t most_watched_pages = 16;
constexpr Duration time_for_resources{3000};

// The last hop of a redirect has the body.
void add_response_bodies(browser::Logbook::Contents& contents) {
  std::map<std::string, browser::NetworkEntry*> requests;
  for (browser::NetworkEntry& entry : contents.network) requests[entry.id] = &entry;
  for (protocol::DomLog::Response& response : contents.dom.responses) {
    const auto request = requests.find(response.request);
    if (!response.is_resource && request != requests.end()) request->second->body = std::move(response.body);
  }
}

}  // namespace

void PageWatch::add(Page& page, bool records_dom) {
  logbooks_.emplace_back(page, records_dom);
  if (logbooks_.size() <= most_watched_pages) return;
  // The first is the test's own.
  logbooks_.erase(logbooks_.begin() + 1);
  has_dropped_pages_ = true;
}

browser::Logbook* PageWatch::logbook_of(Page& page) {
  const auto found =
      std::ranges::find_if(logbooks_, [&](const auto& logbook) { return logbook.is_of(page); });
  return found != logbooks_.end() && found->records_dom() ? &*found : nullptr;
}

StepEnd PageWatch::next_end() {
  return latest_ = {.number = latest_.number + 1, .previous = latest_.time, .time = Clock::now()};
}

void PageWatch::end_step(Page& page, size_t moment, bool is_check) {
  browser::Logbook* logbook = logbook_of(page);
  if (logbook == nullptr) return;
  StepEnd& step = steps_[moment] = next_end();
  step.is_check = is_check;
  step.tab = logbook->end_step(page, step.number);
}

void PageWatch::complete(Page& page) {
  if (browser::Logbook* logbook = logbook_of(page)) {
    StepEnd& look = last_look_.emplace(next_end());
    look.tab = logbook->take_last_snapshot(page, look.number);
  }
  const Deadline deadline(time_for_resources, page.options().cancellation);
  for (browser::Logbook& logbook : logbooks_) logbook.fetch_resources(deadline);
}

PageWatch::Yield PageWatch::finish(bool with_travel, const Secrets& secrets, Clock::time_point start) {
  Yield yield;
  if (std::exchange(has_dropped_pages_, false))
    yield.left_out.emplace_back("the logs of earlier browser contexts");
  std::vector<protocol::DomLog> logs;
  for (browser::Logbook& logbook : std::exchange(logbooks_, {})) {
    browser::Logbook::Contents contents = logbook.take();
    if (with_travel) add_response_bodies(contents);
    std::ranges::move(contents.console, std::back_inserter(yield.console));
    std::ranges::move(contents.network, std::back_inserter(yield.network));
    if (with_travel && logbook.records_dom()) logs.push_back(std::move(contents.dom));
  }
  std::ranges::stable_sort(yield.console, {}, &browser::ConsoleEntry::time);
  std::ranges::stable_sort(yield.network, {}, &browser::NetworkEntry::time);
  if (logs.empty()) return yield;

  if (std::ranges::any_of(logs, &protocol::DomLog::has_dropped_snapshots))
    yield.left_out.emplace_back("the earliest snapshots of time travel");
  TravelBuilder builder(std::move(logs), secrets, start);
  for (auto step = steps_.begin(); step != steps_.end(); ++step) {
    const auto follows = [&](const StepEnd& other) { return other.number == step->second.number + 1; };
    const StepEnd* next = last_look_ && follows(*last_look_) ? &*last_look_ : nullptr;
    if (const auto later = std::next(step); later != steps_.end() && follows(later->second))
      next = &later->second;
    yield.stops[step->first] = builder.stop_of(step->second, next);
  }
  const std::optional<Stop> end =
      last_look_ ? std::optional(builder.stop_of(*last_look_, nullptr)) : std::nullopt;
  yield.travel = builder.take();
  yield.travel->end = end;
  return yield;
}

}  // namespace hag::report
