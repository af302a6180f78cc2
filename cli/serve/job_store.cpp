#include "cli/serve/job_store.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace hag::cli::serve {

JobStore::JobStore(Limits limits, Executor executor) : limits_(limits), executor_(std::move(executor)) {
  while (threads_.size() < limits_.running_jobs) threads_.emplace_back([this] { work(); });
}

JobStore::~JobStore() {
  close();
}

void JobStore::drop_expired() {
  std::erase_if(jobs_, [&](const auto& job) {
    const auto ended = job->ended();
    return ended && elapsed_since(*ended) >= limits_.kept_time;
  });
}

// A result that nobody has fetched is never dropped to make room.
Result<void> JobStore::make_room(size_t bytes) {
  for (const auto& job : jobs_) bytes += job->bytes();
  size_t count = jobs_.size() + 1;
  const auto is_full = [&] { return count > limits_.kept_jobs || bytes > limits_.kept_bytes; };
  std::erase_if(jobs_, [&](const auto& job) {
    if (!is_full() || !job->is_collected()) return false;
    --count;
    bytes -= std::min(bytes, job->bytes());
    return true;
  });
  if (!is_full()) return {};
  return failure(
      fmt::format("the server keeps at most {} jobs and {} MiB", limits_.kept_jobs, limits_.kept_bytes >> 20),
      {"fetch the results of jobs that have ended, or delete those jobs"});
}

Result<std::shared_ptr<Job>> JobStore::submit(std::string order, Duration time_limit) {
  const std::lock_guard lock(mutex_);
  if (is_closed_) return failure("the server is stopping");
  drop_expired();
  const auto waiting = static_cast<size_t>(std::ranges::count_if(jobs_, &Job::is_waiting));
  if (waiting + running_ >= limits_.queued_jobs + limits_.running_jobs)
    return failure(fmt::format("the queue is full: it holds {} jobs", limits_.queued_jobs));
  HAG_TRY(make_room(order.size()));
  stirred_.notify_all();
  return jobs_.emplace_back(std::make_shared<Job>(std::move(order), std::min(time_limit, limits_.run_time)));
}

std::shared_ptr<Job> JobStore::find(std::string_view id) {
  const std::lock_guard lock(mutex_);
  drop_expired();
  const auto found = std::ranges::find(jobs_, id, &Job::id);
  return found != jobs_.end() ? *found : nullptr;
}

std::vector<std::shared_ptr<Job>> JobStore::all() {
  const std::lock_guard lock(mutex_);
  drop_expired();
  return jobs_;
}

void JobStore::forget(const std::shared_ptr<Job>& job) {
  job->cancel();
  const std::lock_guard lock(mutex_);
  std::erase(jobs_, job);
}

void JobStore::stir() {
  const std::lock_guard lock(mutex_);
  stirred_.notify_all();
}

void JobStore::close() {
  const std::lock_guard lock(mutex_);
  is_closed_ = true;
  for (const auto& job : jobs_) job->cancel();
  stirred_.notify_all();
}

void JobStore::work() {
  for (std::unique_lock lock(mutex_); !is_closed_;) {
    std::optional<std::string> order;
    const auto next =
        std::ranges::find_if(jobs_, [&](const auto& job) { return (order = job->start()).has_value(); });
    if (!order) {
      stirred_.wait(lock);
      continue;
    }
    const std::shared_ptr<Job> job = *next;
    ++running_;
    lock.unlock();
    Value problem = executor_(*job, *order);
    lock.lock();
    --running_;
    job->finish(std::move(problem));
  }
}

}  // namespace hag::cli::serve
