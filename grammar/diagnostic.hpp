// What went wrong, where, and what to do; and the one way in which that is shown.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/source.hpp"

namespace hag::grammar {

struct Diagnostic {
  std::string message;
  std::shared_ptr<const Source> source;  // Null if the problem has no place in a script.
  Span span;
  std::vector<std::string> hints;
};

// Several lines, each ending in a line break.
std::string render(const Diagnostic& diagnostic, bool colour = false);

// `text` with escapes for whatever could command a terminal, and for bytes that are not UTF-8.
// Line breaks and tabs stay.
std::string printable(std::string_view text);

}  // namespace hag::grammar
