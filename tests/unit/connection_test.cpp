// How the protocol's errors are told apart.
#include "runtime/protocol/cdp/connection.hpp"

#include <future>

#include "runtime/core/json.hpp"
#include "tests/unit/catch.hpp"

namespace hag::test::connection {

// Answers one command with an error, and then ends.
class Refuser final : public net::Channel {
 public:
  explicit Refuser(std::string message) : message_(std::move(message)) {}

  Result<void> send(std::string /*command*/) override {
    sent_.set_value();
    return {};
  }

  Result<std::string> receive() override {
    if (std::exchange(has_answered_, true)) return unavailable("closed");
    sent_.get_future().wait();
    return dump_value(
        Value::Object{{"id", 1}, {"error", Value::Object{{"code", -32000}, {"message", message_}}}});
  }

  void close() override {}

 private:
  std::string message_;
  std::promise<void> sent_;
  bool has_answered_ = false;
};

ErrorCode code_for(const std::string& message) {
  protocol::Monitor monitor;
  cdp::Connection connection(monitor, std::make_unique<Refuser>(message));
  const protocol::Call call = connection.send("", "Any.command");
  connection.start({}, [] { return Error(); });
  return monitor.await(call, Deadline(std::chrono::minutes(1), {})).error().code;
}

TEST_CASE("only an error about a document that has left means that the page went away") {
  CHECK(code_for("Cannot find context with specified id") == ErrorCode::gone);
  CHECK(code_for("Execution context was destroyed.") == ErrorCode::gone);
  CHECK(code_for("Inspected target navigated or closed") == ErrorCode::gone);
  CHECK(code_for("Failed to find browser context for id 7F") == ErrorCode::refused);
  CHECK(code_for("Failed to create browser context.") == ErrorCode::refused);
  CHECK(code_for("Invalid timezone id: context") == ErrorCode::refused);
}

}  // namespace hag::test::connection
