// The values that literals stand for. Each throws SyntaxError for one that stands for none.
#pragma once

#include <string>
#include <vector>

#include "grammar/source.hpp"
#include "grammar/syntax.hpp"

namespace hag::grammar {

NumberLiteral decode_number(const Source& source, Span span);
std::string decode_escape(const Source& source, Span span);

// Without their endings, which may be of any kind.
std::vector<std::string_view> lines_of(std::string_view text);

// The inside of """…""", without its first and last line breaks or its common indent.
std::string decode_long_text(std::string_view inside);

}  // namespace hag::grammar
