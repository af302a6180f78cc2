#include "runtime/browser/hosts/rented.hpp"

#include <fmt/format.h>

#include <future>

namespace hag::browser {

RentedHost::~RentedHost() {
  if (!release_) return;
  // An interrupted program has ten seconds to end, of which the request for the session may have used five.
  const Deadline deadline(std::chrono::seconds(options().cancellation.is_cancelled() ? 4 : 20), {});
  std::string problem;
  for (int attempt = 1; attempt <= 3 && !deadline.is_over(); ++attempt) {
    const Result<net::HttpResponse> reply = net::fetch(*release_, deadline);
    if (reply && (reply->is_ok() || reply->status == 404)) return;
    problem = reply ? fmt::format("status {}", reply->status) : reply.error().message;
    if (reply && reply->status != 429 && reply->status < 500) break;
    if (attempt < 3) std::ignore = deadline.at_most(attempt * Duration(250)).sleep();
  }
  std::fputs(fmt::format("warning: {} may still be open: {}\n", name_, problem).c_str(), stderr);
}

Result<net::HttpResponse> RentedHost::request_session(const net::HttpRequest& request, Duration limit) const {
  if (options().cancellation.is_cancelled()) return interrupted();
  const Cancellation given_up;
  auto answer =
      std::async(std::launch::async, [&] { return net::fetch(request, Deadline(limit, given_up)); });
  while (answer.wait_for(Duration(25)) != std::future_status::ready) {
    if (!options().cancellation.is_cancelled()) continue;
    answer.wait_for(std::chrono::seconds(5));
    given_up.cancel();
    break;
  }
  return answer.get();
}

void RentedHost::release_by(net::HttpRequest request, std::string name) {
  release_ = std::move(request);
  name_ = std::move(name);
}

Value::Object merged(Value::Object base, const Value::Object& added) {
  for (const auto& [name, value] : added) {
    const auto field = std::ranges::find(base, name, &Value::Object::value_type::first);
    if (field == base.end()) {
      base.emplace_back(name, value);
    } else if (value.is(Value::Type::object) && field->second.is(Value::Type::object)) {
      field->second = merged(field->second.as_object(), value.as_object());
    } else if (value.is(Value::Type::list) && field->second.is(Value::Type::list)) {
      std::ranges::copy(value.as_list(), std::back_inserter(field->second.edit_list()));
    } else {
      field->second = value;
    }
  }
  return base;
}

std::string first_words(const std::string& message) {
  constexpr size_t most_bytes = 400;
  const std::string line = message.substr(0, message.find('\n'));
  // Cut between words, since half a secret would not be masked.
  return line.size() <= most_bytes ? line : line.substr(0, line.rfind(' ', most_bytes) + 1) + "…";
}

}  // namespace hag::browser
