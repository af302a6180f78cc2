#include "runtime/net/pacer.hpp"

#include "runtime/net/url.hpp"

namespace hag::net {

Pacer::Pacer(double per_second)
    : interval_(std::chrono::ceil<Clock::duration>(std::chrono::duration<double>(1 / per_second))) {}

Result<void> Pacer::wait_for_turn(const std::string& url, const Cancellation& cancellation) {
  const std::string host = parse_url(url).value_or(Url()).host;
  if (host.empty()) return {};
  std::unique_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  std::erase_if(next_turns_, [&](const auto& entry) { return entry.second <= now; });
  Clock::time_point& next = next_turns_.try_emplace(host, now).first->second;
  const Duration pause = std::chrono::ceil<Duration>(next - now);
  next += interval_;
  lock.unlock();
  return Deadline(pause, cancellation).sleep();
}

Pacer*& Pacer::of_thread() {
  thread_local Pacer* pacer = nullptr;
  return pacer;
}

}  // namespace hag::net
