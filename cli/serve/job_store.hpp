// The jobs of a server: the queue, the threads that run it, and the results that are kept.
#pragma once

#include <functional>
#include <memory>
#include <thread>

#include "cli/serve/job.hpp"
#include "cli/serve/limits.hpp"

namespace hag::cli::serve {

// Runs a job that has started, and gives its problem, or null.
using Executor = std::function<Value(Job& job, const std::string& order)>;

// May be used from several threads.
class JobStore {
 public:
  JobStore(Limits limits, Executor executor);
  JobStore(const JobStore&) = delete;
  JobStore& operator=(const JobStore&) = delete;
  ~JobStore();

  const Limits& limits() const { return limits_; }

  // Fails if there is no room.
  Result<std::shared_ptr<Job>> submit(std::string order, Duration time_limit);
  // Null if there is none.
  std::shared_ptr<Job> find(std::string_view id);
  std::vector<std::shared_ptr<Job>> all();
  void forget(const std::shared_ptr<Job>& job);
  // Has the threads look at the queue again, as they must after a job is resumed.
  void stir();
  // Cancels every job, and takes no more.
  void close();

 private:
  void drop_expired();
  Result<void> make_room(size_t bytes);
  void work();

  const Limits limits_;
  const Executor executor_;
  std::mutex mutex_;
  std::condition_variable stirred_;
  std::vector<std::shared_ptr<Job>> jobs_;  // The oldest first.
  size_t running_ = 0;
  bool is_closed_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace hag::cli::serve
