// Comments in generated source code, of any language.
#pragma once

#include <string>

namespace hag::codegen {

// `text` as one line, with nothing that could end a comment or reorder the code around it.
std::string comment_text(std::string text);

}  // namespace hag::codegen
