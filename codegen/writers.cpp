#include "codegen/writers.hpp"

#include <array>

namespace hag::codegen {

std::span<const Writer> writers() {
  static constexpr std::array table = {
      Writer{"hag", ".hag",
             [](const ir::Recording& recording, std::string_view /*stem*/) { return write_hag(recording); }},
      Writer{"cpp", ".cpp", write_cpp}, Writer{"catch2", ".cpp", write_catch2},
      Writer{"playwright", ".ts", write_playwright, false}};
  return table;
}

}  // namespace hag::codegen
