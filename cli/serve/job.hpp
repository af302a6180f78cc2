// One job: its status, its events and what it gave. May be used from several threads.
#pragma once

#include <array>
#include <condition_variable>
#include <hag/cancellation.hpp>
#include <hag/value.hpp>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "runtime/core/deadline.hpp"

namespace hag::cli::serve {

// All that a job keeps is JSON text, whose size is known and which is cheap to send.
class Job {
 public:
  enum class Part { output, print, test };

  struct News {
    std::string events;  // As a stream of server-sent events spells them.
    size_t last_id = 0;
    bool is_all = false;
  };

  Job(std::string order, Duration time_limit, Cancellation control = {});

  const std::string& id() const { return id_; }
  Duration time_limit() const { return time_limit_; }
  // What the client wants of the job just now.
  const Cancellation& control() const { return control_; }

  // For the client. Pausing and resuming give false once the job has ended.
  bool set_paused(bool is_paused);
  void cancel();
  void await_end(Duration at_most);
  News news_after(size_t last_id, Duration wait);
  Value summary() const;
  // The summary, for a client that asked after this one job.
  Value report();
  // These are for a job that has ended. The last two are empty if it left none.
  std::string result();
  std::string recording();
  std::string script();

  // For whoever runs it. start() gives the order, unless the job is paused or has ended.
  std::optional<std::string> start();
  void add_event(std::string_view event);
  // False if the result has no room for it.
  bool add_part(Part part, std::string_view value);
  void keep_recording(std::string recording);
  void keep_script(std::string script);
  // `problem` is null if all went well.
  void finish(Value problem);

  // For the store.
  bool is_waiting() const;
  std::optional<Clock::time_point> ended() const;
  bool is_collected() const;  // Whether a client has learnt how it ended, and has its result if it has one.
  size_t bytes() const;

 private:
  std::string_view status() const;
  void append(std::string_view event);
  void announce();
  void end(Value problem);

  const std::string id_;
  const Duration time_limit_;
  const Cancellation control_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::string order_;
  Value::Object times_;
  bool has_started_ = false;
  std::optional<Clock::time_point> ended_;
  bool is_collected_ = false;
  Value problem_;

  std::string events_;
  std::vector<size_t> event_starts_;
  bool is_log_full_ = false;
  std::array<std::string, 3> parts_;  // Items with commas between them, by Part.
  size_t last_output_ = 0;            // Where it starts.
  std::string recording_;
  std::string script_;
};

}  // namespace hag::cli::serve
