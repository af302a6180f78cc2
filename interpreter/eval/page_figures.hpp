// Tells `number` when a figure such as "1.299" comes from a page that does not write numbers as English does.
#pragma once

#include <hag/page.hpp>
#include <optional>
#include <set>
#include <string>

namespace hag::interpreter {

class PageFigures {
 public:
  // Takes a text that was read from the page.
  void note(const std::string& text);

  // Whether the figure was read from the page, and that has a decimal comma, by its language or its other
  // numbers.
  bool has_decimal_comma(const std::string& figure, Page& page);

 private:
  std::set<std::string> read_;
  std::optional<size_t> asked_at_step_;
  bool has_comma_ = false;
};

}  // namespace hag::interpreter
