// Looks at the word or the line around an offset.
#pragma once

#include <string_view>

#include "grammar/source.hpp"

namespace hag::cli::lsp {

std::uint32_t line_begin(std::string_view text, size_t offset);
std::uint32_t line_end(std::string_view text, size_t offset);

// The end of what comes before the offset, without spaces and line breaks.
std::uint32_t end_of_code(std::string_view text, size_t offset);

// The word that the offset is in or touches. Empty, at the offset, if there is none.
grammar::Span word_at(std::string_view text, std::uint32_t offset);

// The nearest word on that side, if only spaces or a dot lie between. Otherwise empty.
grammar::Span word_before(std::string_view text, std::uint32_t offset);
grammar::Span word_after(std::string_view text, std::uint32_t offset);

inline bool is_empty(grammar::Span span) {
  return span.begin == span.end;
}

// With its end.
inline bool touches(grammar::Span span, std::uint32_t offset) {
  return span.begin <= offset && offset <= span.end;
}

}  // namespace hag::cli::lsp
