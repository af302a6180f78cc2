// A worker's line to its server: follows the run, and reports it.
#pragma once

#include <mutex>

#include "codegen/import/run/journal.hpp"
#include "interpreter/report/reporter.hpp"
#include "runtime/net/socket.hpp"

namespace hag::cli::serve {

class Uplink : public interpreter::Reporter {
 public:
  explicit Uplink(platform::Descriptor descriptor) : socket_(std::move(descriptor)) {}

  void send(std::string_view word, const Value& value);
  void send_recording(const std::string& description);
  // That of the first verdict which had one, or null.
  const Value& problem() const { return problem_; }

  void on_attempt_started(int lane, const interpreter::TestCase& test,
                          const interpreter::Attempt& attempt) override;
  void on_event(int lane, const Event& event) override;
  void on_verdict(int lane, const interpreter::Verdict& verdict) override;
  void on_page_opened(int lane, Page& page) override;

 private:
  net::Socket socket_;
  std::mutex mutex_;
  codegen::Journal journal_;
  std::string test_;
  Value problem_;
};

}  // namespace hag::cli::serve
