#include "runtime/protocol/cdp/connection.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "runtime/core/json.hpp"

namespace hag::cdp {
namespace {

// Whether an error says that what the command was aimed at has gone, rather than that the command was wrong.
// The protocol has one code for all of these, so only the words tell them apart.
bool means_gone(const Value& error) {
  constexpr double unknown_session = -32001;
  constexpr std::array beginnings = {"Cannot find context with specified id",
                                     "Cannot find default execution context",
                                     "Cannot access specified execution context",
                                     "Could not find object",
                                     "Execution context was destroyed",
                                     "Execution context with given id not found",
                                     "Inspected target navigated or closed",
                                     "No frame",
                                     "Not attached",
                                     "Promise was collected"};
  const std::string& message = error["message"].text_or_empty();
  return error["code"].number_or(0) == unknown_session ||
         std::ranges::any_of(beginnings, [&](const char* words) { return message.starts_with(words); });
}

Result<Value> outcome_of(const Value& reply) {
  const Value* error = reply.find("error");
  if (error == nullptr) return reply["result"];
  if (means_gone(*error)) return page_went_away();
  return failure(ErrorCode::refused, "the browser refused: " + (*error)["message"].text_or_empty());
}

}  // namespace

Connection::Connection(Monitor& monitor, std::unique_ptr<net::Channel> channel)
    : monitor_(monitor), channel_(std::move(channel)) {}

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

Call Connection::send(const std::string& session, std::string_view method, Params params, OnReply on_reply) {
  auto pending = std::make_shared<Sent>(Sent{{}, session, std::move(on_reply)});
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

Result<Value> Connection::call(const std::string& session, std::string_view method, Params params,
                               const Deadline& deadline) {
  return monitor_.await(send(session, method, std::move(params)), deadline);
}

Result<void> Connection::command(const std::string& session, std::string_view method, Params params,
                                 const Deadline& deadline) {
  HAG_TRY(call(session, method, std::move(params), deadline));
  return {};
}

void Connection::abandon(const std::string& session, const Error& error) {
  std::vector<std::shared_ptr<Sent>> abandoned;
  {
    const std::lock_guard lock(pending_mutex_);
    std::erase_if(pending_, [&](const auto& entry) {
      if (entry.second->session == session) abandoned.push_back(entry.second);
      return entry.second->session == session;
    });
  }
  for (const auto& pending : abandoned) finish(*pending, tl::unexpected(error));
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

void Connection::read_messages() {
  while (const Result<std::string> text = channel_->receive()) {
    if (const Result<Value> message = parse_value(*text)) monitor_.update([&] { dispatch(*message); });
  }
  monitor_.close_with(explain_end_());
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

void Connection::finish(Sent& sent, Result<Value> result) {
  if (sent.on_reply) sent.on_reply(result);
  sent.result = std::move(result);
}

Params within(const BrowserContext& context, Params params) {
  if (!context.id.empty()) params.emplace_back("browserContextId", context.id);
  return params;
}

}  // namespace hag::cdp
