// Text inside HTML or XML.
#pragma once

#include <string>
#include <string_view>

namespace hag {

// Safe as an element's content, and as an attribute's value in quotes.
inline std::string escape_markup(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (std::string_view("&<>\"'").find(c) == std::string_view::npos) {
      safe += c;
    } else {
      safe += "&#" + std::to_string(c) + ";";
    }
  }
  return safe;
}

}  // namespace hag
