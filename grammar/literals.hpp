// The values that literals stand for. Each throws SyntaxError for one that stands for none.
#pragma once

#include <string>

#include "grammar/source.hpp"

namespace hag::grammar {

double decode_number(const Source& source, Span span);
std::string decode_escape(const Source& source, Span span);

// The inside of """…""", without its first and last line breaks or its common indent.
std::string decode_long_text(std::string_view inside);

}  // namespace hag::grammar
