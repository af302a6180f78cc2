// The text of a script, and positions in it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hag::grammar {

// A range of bytes.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

// Both count from 1; the column is in characters.
struct Position {
  int line = 1;
  int column = 1;
};

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

class Source {
 public:
  Source(std::string name, std::string text);

  const std::string& name() const { return name_; }
  const std::string& text() const { return text_; }
  std::string_view slice(Span span) const { return {text_.data() + span.begin, span.end - span.begin}; }

  Position position(std::uint32_t offset) const;
  // A line without its ending or a byte-order mark.
  Span line(int number) const;

 private:
  std::ptrdiff_t characters_before(std::uint32_t offset) const;

  std::string name_;
  std::string text_;
  std::vector<std::uint32_t> line_starts_;
  std::vector<std::uint32_t> characters_before_block_;  // So that a column far into a line is quick to find.
};

}  // namespace hag::grammar
