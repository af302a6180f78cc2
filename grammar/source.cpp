#include "grammar/source.hpp"

#include <algorithm>

namespace hag::grammar {

namespace {

constexpr std::uint32_t block_bytes = 256;

bool starts_character(unsigned char byte) {
  return (byte & 0xc0) != 0x80;
}

}  // namespace

Source::Source(std::string name, std::string text) : name_(std::move(name)), text_(std::move(text)) {
  line_starts_.push_back(text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  std::uint32_t characters = 0;
  for (std::uint32_t at = 0; at <= text_.size(); ++at) {
    if (at % block_bytes == 0) characters_before_block_.push_back(characters);
    characters += starts_character(text_[at]) ? 1 : 0;
    if (text_[at] == '\n' || (text_[at] == '\r' && text_[at + 1] != '\n')) line_starts_.push_back(at + 1);
  }
}

std::ptrdiff_t Source::characters_before(std::uint32_t offset) const {
  return characters_before_block_[offset / block_bytes] +
         std::ranges::count_if(slice({offset - offset % block_bytes, offset}), starts_character);
}

Position Source::position(std::uint32_t offset) const {
  offset = std::clamp(offset, line_starts_.front(), static_cast<std::uint32_t>(text_.size()));
  const auto next_line = std::ranges::upper_bound(line_starts_, offset);
  const std::uint32_t line_start = *std::prev(next_line);
  const auto before = offset - line_start <= block_bytes
                          ? std::ranges::count_if(slice({line_start, offset}), starts_character)
                          : characters_before(offset) - characters_before(line_start);
  return {static_cast<int>(next_line - line_starts_.begin()), static_cast<int>(before) + 1};
}

Span Source::line(int number) const {
  const std::uint32_t begin = line_starts_.at(static_cast<size_t>(number) - 1);
  return {begin, static_cast<std::uint32_t>(std::min(text_.find_first_of("\r\n", begin), text_.size()))};
}

}  // namespace hag::grammar
