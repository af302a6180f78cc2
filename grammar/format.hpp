// The one layout of .hag text, for what people write and for what hag generates.
#pragma once

#include <string>

#include "grammar/syntax.hpp"

namespace hag::grammar {

// The script's text in that layout, with all its comments. It parses to the same tree.
std::string format(const Script& script);

// The same for generated statements. Text that does not parse is given back, for its reader to refuse.
std::string laid_out(std::string text);

// For one statement, which gets no line break at its end.
std::string laid_out_statement(std::string text);

// With no comments or line breaks, and the same however it was laid out. Lock files use it in their keys.
std::string on_one_line(const Script& script, const Expression& expression);
std::string on_one_line(const Script& script, const Block& block);
// All but the body.
std::string on_one_line(const Script& script, const AiStep& step);

}  // namespace hag::grammar
