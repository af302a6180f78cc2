// Writes to a socket without ever waiting: at once if there is room, and else from a thread.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <string>
#include <thread>

#include "runtime/net/socket.hpp"

namespace hag::net {

class Outbox {
 public:
  explicit Outbox(Socket& socket) : socket_(socket) {}
  Outbox(const Outbox&) = delete;
  Outbox& operator=(const Outbox&) = delete;
  ~Outbox();

  // False once either side has closed.
  bool send(std::string bytes);

  // Gives what is queued a brief chance to leave, then shuts the socket down.
  void close();

 private:
  void write_what_fits();
  void drain();

  Socket& socket_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::string> queue_;
  size_t written_ = 0;  // Of the queue's first entry.
  bool is_closed_ = false;
  std::thread drainer_;  // Started the first time that the socket is full.
};

}  // namespace hag::net
