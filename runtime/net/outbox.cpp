#include "runtime/net/outbox.hpp"

namespace hag::net {
namespace {

constexpr Duration last_chance{200};

}  // namespace

Outbox::~Outbox() {
  close();
  if (drainer_.joinable()) drainer_.join();
}

bool Outbox::send(std::string bytes) {
  const std::lock_guard lock(mutex_);
  if (is_closed_) return false;
  queue_.push_back(std::move(bytes));
  if (queue_.size() == 1) write_what_fits();
  if (!queue_.empty()) {
    if (!drainer_.joinable()) drainer_ = std::thread([this] { drain(); });
    changed_.notify_all();
  }
  return !is_closed_;
}

void Outbox::close() {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, last_chance, [this] { return queue_.empty(); });
  is_closed_ = true;
  queue_.clear();
  socket_.shut_down();
  changed_.notify_all();
}

void Outbox::write_what_fits() {
  while (!queue_.empty()) {
    if (written_ == queue_.front().size()) {
      queue_.pop_front();
      written_ = 0;
      continue;
    }
    const auto count = socket_.try_write(std::string_view(queue_.front()).substr(written_));
    if (!count) {
      is_closed_ = true;
      queue_.clear();
    }
    if (count.value_or(0) == 0) return;
    written_ += *count;
  }
}

void Outbox::drain() {
  std::unique_lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [this] { return is_closed_ || !queue_.empty(); });
    if (is_closed_) return;
    lock.unlock();
    socket_.await_room();
    lock.lock();
    write_what_fits();
    changed_.notify_all();
  }
}

}  // namespace hag::net
