#include "grammar/source.hpp"

#include <algorithm>

namespace hag::grammar {

Source::Source(std::string name, std::string text) : name_(std::move(name)), text_(std::move(text)) {
  line_starts_.push_back(text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  for (std::uint32_t at = 0; at < text_.size(); ++at) {
    if (text_[at] == '\n' || (text_[at] == '\r' && text_[at + 1] != '\n')) line_starts_.push_back(at + 1);
  }
}

Position Source::position(std::uint32_t offset) const {
  offset = std::max(offset, line_starts_.front());
  const auto next_line = std::ranges::upper_bound(line_starts_, offset);
  const auto starts_character = [](unsigned char byte) { return (byte & 0xc0) != 0x80; };
  const auto before = std::ranges::count_if(slice({*std::prev(next_line), offset}), starts_character);
  return {static_cast<int>(next_line - line_starts_.begin()), static_cast<int>(before) + 1};
}

Span Source::line(int number) const {
  const std::uint32_t begin = line_starts_.at(static_cast<size_t>(number) - 1);
  return {begin, static_cast<std::uint32_t>(std::min(text_.find_first_of("\r\n", begin), text_.size()))};
}

}  // namespace hag::grammar
