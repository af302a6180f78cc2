// How much a server gives its clients. docs/reference/limits.md lists these.
#pragma once

#include <hag/value.hpp>

namespace hag::cli::serve {

struct Limits {
  size_t running_jobs = 2;
  size_t queued_jobs = 100;
  size_t kept_jobs = 1000;  // Those that have not ended count too.
  size_t kept_bytes = 128 << 20;
  Duration kept_time = std::chrono::hours(1);
  size_t body_bytes = 2 << 20;

  // For each job.
  Duration run_time = std::chrono::minutes(10);
  size_t memory_bytes = size_t{2} << 30;  // Its browser's included.
};

inline constexpr Duration max_examination_time = std::chrono::seconds(10);
inline constexpr size_t max_result_bytes = 4 << 20;     // Past it, the job fails.
inline constexpr size_t max_recording_bytes = 4 << 20;  // Past it, the job has none.
inline constexpr size_t max_event_bytes = 1 << 20;      // Past it, only changes of status are told.

}  // namespace hag::cli::serve
