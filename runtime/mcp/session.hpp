// A conversation with one server, in whichever family of the protocol it speaks.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>

#include "runtime/mcp/transport.hpp"

namespace hag::mcp {

// May be used from several threads, once open. Errors are worded as a Transport's are.
class ClientSession {
 public:
  explicit ClientSession(Config config) : config_(std::move(config)) {}

  Result<void> open(const Deadline& deadline);

  // The response's `result`. Its `error` is a `failure`, in the server's own words.
  // `mirrored` are the arguments that the stateless family also wants as headers.
  Result<Value> request(const std::string& method, const Value::Object& parameters, const Deadline& deadline,
                        const net::Headers& mirrored = {});

 private:
  Result<Value> request_once(const std::string& method, const Value::Object& parameters,
                             const Deadline& deadline, const net::Headers& mirrored);
  Result<std::unique_ptr<Transport>> open_transport(Config::Kind kind, const Deadline& deadline) const;
  Result<Answer> initialize(const Deadline& deadline);
  Result<void> settle_version(const Answer& answer, const Deadline& deadline);
  Result<Answer> exchange(const std::string& method, Value::Object parameters, const Deadline& deadline,
                          const net::Headers& mirrored = {});
  std::string version();

  Config config_;
  std::unique_ptr<Transport> transport_;
  std::atomic<int> last_id_ = 0;
  std::mutex mutex_;
  std::string version_;  // Empty until it has been agreed.
};

}  // namespace hag::mcp
