// The one layout of .hag text, for what people write and for what hag generates.
#pragma once

#include <string>

#include "grammar/syntax.hpp"

namespace hag::grammar {

// The script's text in that layout, with all its comments. It parses to the same tree.
std::string format(const Script& script);

}  // namespace hag::grammar
