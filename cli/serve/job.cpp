#include "cli/serve/job.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "cli/serve/limits.hpp"
#include "runtime/core/json.hpp"
#include "runtime/net/gate.hpp"

namespace hag::cli::serve {
namespace {

std::string time_now() {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
}

}  // namespace

Job::Job(std::string order, Duration time_limit, Cancellation control)
    : id_(net::random_token()),
      time_limit_(time_limit),
      control_(std::move(control)),
      order_(std::move(order)) {
  times_.emplace_back("created_at", time_now());
  announce();
}

std::string_view Job::status() const {
  if (!ended_) return control_.is_paused() ? "paused" : has_started_ ? "running" : "queued";
  return !problem_.is_null() ? "failed" : control_.is_cancelled() ? "cancelled" : "succeeded";
}

void Job::append(std::string_view event) {
  event_starts_.push_back(events_.size());
  events_ += fmt::format("id: {}\ndata: {}\n\n", event_starts_.size(), event);
  changed_.notify_all();
}

// A client that pauses and resumes without end must not fill the memory either.
void Job::announce() {
  if (!ended_ && events_.size() > 2 * max_event_bytes) return;
  Value::Object event = {{"type", "status"}, {"status", status()}};
  if (!problem_.is_null()) event.emplace_back("error", problem_);
  append(dump_value(event));
}

void Job::end(Value problem) {
  ended_ = Clock::now();
  problem_ = std::move(problem);
  times_.emplace_back("ended_at", time_now());
  std::string().swap(order_);
  announce();
  events_.shrink_to_fit();
}

bool Job::set_paused(bool is_paused) {
  const std::lock_guard lock(mutex_);
  if (ended_) return false;
  if (is_paused == control_.is_paused()) return true;
  is_paused ? control_.pause() : control_.resume();
  announce();
  return true;
}

void Job::cancel() {
  const std::lock_guard lock(mutex_);
  if (ended_) return;
  control_.cancel();
  if (!has_started_) end({});
}

void Job::await_end(Duration at_most) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, at_most, [&] { return ended_.has_value(); });
}

Job::News Job::news_after(size_t last_id, Duration wait) {
  constexpr size_t batch_bytes = 64 << 10;
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, wait, [&] { return ended_ || last_id < event_starts_.size(); });
  News news{.last_id = last_id};
  for (size_t& at = news.last_id; at < event_starts_.size() && news.events.size() < batch_bytes; ++at) {
    const size_t next = at + 1 < event_starts_.size() ? event_starts_[at + 1] : events_.size();
    news.events.append(events_, event_starts_[at], next - event_starts_[at]);
  }
  news.is_all = ended_ && news.last_id >= event_starts_.size();
  return news;
}

Value Job::summary() const {
  const std::lock_guard lock(mutex_);
  Value::Object fields = {{"id", id_}, {"status", status()}};
  fields.insert(fields.end(), times_.begin(), times_.end());
  if (!problem_.is_null()) fields.emplace_back("error", problem_);
  return fields;
}

Value Job::report() {
  {
    const std::lock_guard lock(mutex_);
    if (ended_ && std::ranges::all_of(parts_, &std::string::empty)) is_collected_ = true;
  }
  return summary();
}

std::string Job::result() {
  const std::lock_guard lock(mutex_);
  is_collected_ = true;
  const auto& [outputs, printed, tests] = parts_;
  return fmt::format(R"({{"status":"{}",{}"value":{},"outputs":[{}],"printed":[{}],"tests":[{}]}})", status(),
                     problem_.is_null() ? "" : R"("error":)" + dump_value(problem_) + ",",
                     outputs.empty() ? "null" : outputs.substr(last_output_), outputs, printed, tests);
}

std::string Job::recording() {
  const std::lock_guard lock(mutex_);
  return recording_;
}

std::string Job::script() {
  const std::lock_guard lock(mutex_);
  return script_;
}

std::optional<std::string> Job::start() {
  const std::lock_guard lock(mutex_);
  if (status() != "queued") return std::nullopt;
  has_started_ = true;
  times_.emplace_back("started_at", time_now());
  announce();
  return std::exchange(order_, {});
}

void Job::add_event(std::string_view event) {
  const std::lock_guard lock(mutex_);
  if (is_log_full_) return;
  is_log_full_ = events_.size() + event.size() > max_event_bytes;
  append(is_log_full_ ? R"({"type":"note","text":"further events are left out, for their size"})" : event);
}

bool Job::add_part(Part part, std::string_view value) {
  constexpr std::array names = {"output", "print", "test"};
  const auto index = static_cast<size_t>(part);
  {
    const std::lock_guard lock(mutex_);
    if (parts_[0].size() + parts_[1].size() + parts_[2].size() + value.size() > max_result_bytes)
      return false;
    std::string& items = parts_.at(index);
    if (!items.empty()) items += ',';
    if (part == Part::output) last_output_ = items.size();
    items += value;
  }
  add_event(fmt::format(R"({{"type":"{}","value":{}}})", names.at(index), value));
  return true;
}

void Job::keep_recording(std::string recording) {
  const std::lock_guard lock(mutex_);
  recording_ = std::move(recording);
}

void Job::keep_script(std::string script) {
  const std::lock_guard lock(mutex_);
  script_ = std::move(script);
}

void Job::finish(Value problem) {
  const std::lock_guard lock(mutex_);
  end(control_.is_cancelled() ? Value() : std::move(problem));
}

bool Job::is_waiting() const {
  const std::lock_guard lock(mutex_);
  return !has_started_ && !ended_;
}

std::optional<Clock::time_point> Job::ended() const {
  const std::lock_guard lock(mutex_);
  return ended_;
}

bool Job::is_collected() const {
  const std::lock_guard lock(mutex_);
  return is_collected_;
}

size_t Job::bytes() const {
  const std::lock_guard lock(mutex_);
  size_t total = order_.size() + events_.size() + recording_.size() + script_.size();
  for (const std::string& items : parts_) total += items.size();
  return total;
}

}  // namespace hag::cli::serve
