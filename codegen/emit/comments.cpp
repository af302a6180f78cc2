#include "codegen/emit/comments.hpp"

#include <re2/re2.h>

namespace hag::codegen {

std::string comment_text(std::string text) {
  static const RE2 gap(R"([\pZ\p{Cc}\x{202a}-\x{202e}\x{2066}-\x{2069}]+)");
  // In C++, a backslash at the end would make the next line a comment too.
  static const RE2 ends(R"(^ |( |\\|\?\?/)+$)");
  RE2::GlobalReplace(&text, gap, " ");
  RE2::GlobalReplace(&text, ends, "");
  return text;
}

}  // namespace hag::codegen
