// Requests over a Link: one thread reads, and hands each response to the caller who waits for it.
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "runtime/core/json.hpp"
#include "runtime/mcp/transport.hpp"

namespace hag::mcp {
namespace {

constexpr size_t max_stray_bytes = 200;

class LinkTransport final : public Transport {
 public:
  explicit LinkTransport(std::unique_ptr<Link> link)
      : link_(std::move(link)), reader_([this] { read_all(); }) {}
  LinkTransport(const LinkTransport&) = delete;
  LinkTransport& operator=(const LinkTransport&) = delete;
  ~LinkTransport() override {
    link_->close(is_stuck_);
    reader_.join();
  }

  Result<Answer> exchange(const Message& message, const Deadline& deadline) override {
    const Value& id = message.body["id"];
    std::unique_lock lock(mutex_);
    if (ending_) return explained(*ending_);
    const auto slot = id.is_null() ? awaited_.end() : awaited_.emplace(id.as_number(), Value()).first;
    lock.unlock();
    const auto sent = link_->send(dump_value(message.body), deadline);
    lock.lock();
    if (slot == awaited_.end()) return sent ? Result<Answer>() : explained(sent.error());

    while (sent && slot->second.is_null() && !ending_ && !deadline.is_over())
      changed_.wait_for(lock, deadline.slice());
    Value response = std::move(slot->second);
    awaited_.erase(slot);
    is_stuck_ = response.is_null();
    if (!is_stuck_) return Answer{.body = std::move(response)};
    return explained(sent ? ending_.value_or(no_answer(deadline).value()) : sent.error());
  }

 private:
  void read_all() {
    auto text = link_->receive();
    for (; text; text = link_->receive()) {
      const Value::List messages = messages_in(*text);
      for (const Value& message : messages) take(message);
      if (messages.empty() && text->find_first_not_of(" \r\t") != std::string::npos) {
        const std::lock_guard lock(mutex_);
        stray_ = std::move(*text);
      }
    }
    const std::lock_guard lock(mutex_);
    ending_ = text.error();
    changed_.notify_all();
  }

  // The server numbers its requests as we do ours, so only `method` tells them from responses.
  void take(const Value& message) {
    if (!message["method"].is_null()) {
      const Value response = response_to_server(message);
      if (!response.is_null()) link_->send(dump_value(response), brief_deadline());
      return;
    }
    const std::lock_guard lock(mutex_);
    const auto slot = awaited_.find(message["id"].number_or(-1));
    if (slot != awaited_.end()) slot->second = message;
    changed_.notify_all();
  }

  tl::unexpected<Error> explained(Error error) const {
    if (error.kind == ErrorKind::interrupted) return interrupted();
    // Left out if long, since cutting it could leave part of a secret unmasked.
    if (!stray_.empty()) {
      error.hints.push_back("it sent text that is not an MCP message" +
                            (stray_.size() <= max_stray_bytes ? ": " + stray_ : ""));
    }
    const std::string words = link_->last_words();
    if (!words.empty()) error.hints.push_back("its last words:\n" + words);
    return tl::unexpected(std::move(error));
  }

  std::unique_ptr<Link> link_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<double, Value> awaited_;  // By id; null until the response comes.
  std::optional<Error> ending_;
  std::string stray_;
  bool is_stuck_ = false;
  std::thread reader_;
};

}  // namespace

std::unique_ptr<Transport> make_link_transport(std::unique_ptr<Link> link) {
  return std::make_unique<LinkTransport>(std::move(link));
}

}  // namespace hag::mcp
