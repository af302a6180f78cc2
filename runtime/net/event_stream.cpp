#include "runtime/net/event_stream.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace hag::net {

Result<std::optional<ServerEvent>> EventStream::next(const Deadline& deadline) {
  for (;;) {
    const bool has_line = HAG_TRY(read_line(deadline));
    if (!has_line) return std::nullopt;
    if (!line_.empty()) {
      take_field(std::exchange(line_, {}));
      continue;
    }
    ServerEvent event = std::exchange(event_, {});
    if (event.data.size() <= 1) continue;
    event.data.pop_back();
    if (event.name.empty()) event.name = "message";
    return event;
  }
}

void EventStream::resume(std::unique_ptr<HttpStream> stream) {
  stream_ = std::move(stream);
  line_.clear();
  event_ = {};
}

// Lines end in LF, CR or both, and a piece may end between the two.
Result<bool> EventStream::read_line(const Deadline& deadline) {
  for (;;) {
    if (read_ == piece_.size()) {
      piece_ = HAG_TRY(stream_->read(deadline));
      read_ = 0;
      if (piece_.empty()) return false;
    }
    if (std::exchange(follows_carriage_return_, false) && piece_[read_] == '\n') ++read_;
    const size_t end = std::min(piece_.find_first_of("\r\n", read_), piece_.size());
    line_.append(piece_, read_, end - read_);
    read_ = end;
    if (line_.size() + event_.data.size() > max_body_bytes) {
      return unavailable(fmt::format("the server sent an event of over {} MiB", max_body_bytes >> 20));
    }
    if (end < piece_.size()) {
      follows_carriage_return_ = piece_[read_++] == '\r';
      return true;
    }
  }
}

void EventStream::take_field(std::string_view line) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  const std::string_view name = line.substr(0, line.find(':'));
  std::string_view value = line.substr(std::min(name.size() + 1, line.size()));
  if (value.starts_with(' ')) value.remove_prefix(1);
  if (name == "data") event_.data.append(value).push_back('\n');
  if (name == "event") event_.name = value;
  if (name == "id") last_id_ = value;
  if (unsigned delay = 0;
      name == "retry" && std::from_chars(value.begin(), value.end(), delay).ec == std::errc()) {
    retry_delay_ = Duration(delay);
  }
}

}  // namespace hag::net
