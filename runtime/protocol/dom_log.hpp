// What time travel keeps of a context while it runs: its documents' snapshots and its responses. None is
// masked yet.
#pragma once

#include <deque>
#include <map>
#include <string>

#include "runtime/core/deadline.hpp"
#include "runtime/protocol/monitor.hpp"

namespace hag::protocol {

struct Tab;

inline constexpr size_t max_snapshot_bytes = size_t{32} << 20;
inline constexpr size_t max_response_bytes = size_t{32} << 20;
inline constexpr size_t max_resource_bytes = size_t{4} << 20;
inline constexpr size_t max_data_bytes = size_t{256} << 10;

// A driver fills it, under its lock.
struct DomLog {
  struct Snapshot {
    Clock::time_point time;
    std::string frame;
    bool is_whole = false;  // It builds on no earlier one.
    std::string json;       // See runtime/injected/travel/format.ts.
  };

  struct Response {
    std::string request;  // Its id.
    std::string url;
    std::string mime_type;
    bool is_resource = false;  // A style sheet, an image or a font, rather than data.
    std::string body;
  };

  // Past the limits, the oldest go.
  void add(Snapshot snapshot);
  void add(Response response);

  std::deque<Snapshot> snapshots;
  size_t snapshot_bytes = 0;
  bool has_dropped_snapshots = false;
  std::deque<Response> responses;
  size_t response_bytes = 0;
  std::map<std::string, std::string>
      frames;  // Their ids, by the names that snapshots have for their elements.
};

// Has each document of a context report to a DomLog. Its methods need the driver's lock, and do not wait.
class DomRecorder {
 public:
  virtual ~DomRecorder() = default;

  // Asks the tab's documents for a snapshot with this step's number.
  virtual Calls end_step(const Tab& tab, size_t step, bool is_last) = 0;
  // Adds the images and fonts to the log. The browser holds them until then, since most logs are never used.
  virtual Calls fetch_resources() = 0;

  DomLog log;
};

}  // namespace hag::protocol
