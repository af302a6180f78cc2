#include "codegen/writers.hpp"

#include <re2/re2.h>

#include <array>

namespace hag::codegen {

std::span<const Writer> writers() {
  static constexpr std::array table = {
      Writer{"hag", ".hag",
             [](const ir::Recording& recording, std::string_view /*stem*/) { return write_hag(recording); }},
      Writer{"cpp", ".cpp", write_cpp}, Writer{"catch2", ".cpp", write_catch2},
      Writer{"playwright", ".ts", write_playwright}};
  return table;
}

std::string comment_text(std::string text) {
  static const RE2 gap(R"([\pZ\p{Cc}\x{202a}-\x{202e}\x{2066}-\x{2069}]+)");
  // In C++, a backslash at the end would make the next line a comment too.
  static const RE2 ends(R"(^ |( |\\|\?\?/)+$)");
  RE2::GlobalReplace(&text, gap, " ");
  RE2::GlobalReplace(&text, ends, "");
  return text;
}

}  // namespace hag::codegen
