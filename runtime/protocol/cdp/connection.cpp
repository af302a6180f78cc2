#include "runtime/protocol/cdp/connection.hpp"

#include <fmt/format.h>

#include "runtime/core/json.hpp"

namespace hag::cdp {
namespace {

// Whether an error says that what the command was aimed at has gone, rather than that the command was wrong.
bool means_gone(const Value& error) {
  constexpr double unknown_session = -32001;
  const std::string& message = error["message"].text_or_empty();
  const auto has = [&](std::string_view words) { return message.find(words) != std::string::npos; };
  return error["code"].number_or(0) == unknown_session || has("context") || has("navigated or closed") ||
         has("No frame") || has("Not attached") || has("was collected") || has("Could not find object");
}

Attempt<Value> outcome_of(const Value& reply) {
  const Value* error = reply.find("error");
  if (error == nullptr) return reply["result"];
  if (means_gone(*error)) return fault(Fault::Cause::gone, "the page went away during the step");
  return fault(Fault::Cause::refused, "the browser refused: " + (*error)["message"].text_or_empty());
}

}  // namespace

Connection::Connection(std::unique_ptr<net::Channel> channel) : channel_(std::move(channel)) {}

Connection::~Connection() {
  stop();
}

void Connection::start(std::function<void(const Message&)> on_event, std::function<Error()> explain_end) {
  on_event_ = std::move(on_event);
  explain_end_ = std::move(explain_end);
  reader_ = std::thread([this] { read_messages(); });
}

void Connection::stop() {
  channel_->close();
  if (reader_.joinable()) reader_.join();
}

Connection::Call Connection::send(const std::string& session, std::string_view method, Params params,
                                  OnReply on_reply) {
  auto pending = std::make_shared<Pending>(Pending{session, std::move(on_reply)});
  const std::lock_guard lock(pending_mutex_);
  if (crashed_.contains(session) && !method.starts_with("Page.navigate") && method != "Page.reload") {
    pending->result = tab_crashed();
    return pending;
  }
  Params message = {{"id", ++last_id_}, {"method", method}, {"params", std::move(params)}};
  if (!session.empty()) message.emplace_back("sessionId", session);
  // If the channel has closed, the reader finds out too, and every wait ends with its explanation.
  if (channel_->send(dump_value(std::move(message)))) pending_.emplace(last_id_, pending);
  return pending;
}

Attempt<Value> Connection::await(const Call& call, const Deadline& deadline) {
  HAG_TRY(wait_until([&] { return call->result.has_value(); }, deadline));
  return *call->result;
}

Attempt<Value> Connection::call(const std::string& session, std::string_view method, Params params,
                                const Deadline& deadline) {
  return await(send(session, method, std::move(params)), deadline);
}

Attempt<void> Connection::wait_until(const std::function<bool()>& is_done, const Deadline& deadline) {
  std::unique_lock lock(mutex_);
  while (!is_done()) {
    if (deadline.is_cancelled()) return interrupted();
    if (end_) return tl::unexpected(*end_);
    if (deadline.is_over()) {
      return fault(Fault::Cause::late, "the page did not respond in time",
                   {"one of its scripts may be stuck in a loop"});
    }
    changed_.wait_for(lock, deadline.slice());
  }
  return {};
}

void Connection::abandon(const std::string& session, const Fault& fault) {
  std::vector<std::shared_ptr<Pending>> abandoned;
  {
    const std::lock_guard lock(pending_mutex_);
    std::erase_if(pending_, [&](const auto& entry) {
      if (entry.second->session == session) abandoned.push_back(entry.second);
      return entry.second->session == session;
    });
  }
  for (const auto& pending : abandoned) finish(*pending, tl::unexpected(fault));
}

void Connection::set_crashed(const std::string& session, bool is_crashed) {
  {
    const std::lock_guard lock(pending_mutex_);
    if (is_crashed) {
      crashed_.insert(session);
    } else {
      crashed_.erase(session);
    }
  }
  if (is_crashed) abandon(session, tab_crashed().value());
}

bool Connection::is_open() {
  return locked([&] { return !end_; });
}

void Connection::read_messages() {
  while (const Result<std::string> text = channel_->receive()) {
    const Result<Value> message = parse_value(*text);
    if (!message) continue;
    locked([&] { dispatch(*message); });
    changed_.notify_all();
  }
  Error end = explain_end_();
  locked([&] { end_ = std::move(end); });
  changed_.notify_all();
}

void Connection::dispatch(const Value& message) {
  const Value* id = message.find("id");
  if (id == nullptr) {
    on_event_({message["sessionId"].text_or_empty(), message["method"].text_or_empty(), message["params"]});
    return;
  }
  std::unique_lock lock(pending_mutex_);
  const auto entry = pending_.extract(static_cast<int>(id->number_or(0)));
  lock.unlock();
  if (entry) finish(*entry.mapped(), outcome_of(message));
}

void Connection::finish(Pending& pending, Attempt<Value> result) {
  pending.result = std::move(result);
  if (pending.on_reply) pending.on_reply(*pending.result);
}

}  // namespace hag::cdp
