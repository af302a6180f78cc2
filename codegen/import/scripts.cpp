#include "codegen/import/scripts.hpp"

#include <re2/re2.h>

namespace hag::codegen {

std::string bare_expression(std::string code) {
  static const RE2 ends(R"(^\s*(return\b\s*)?|[\s;]+$)");
  RE2::GlobalReplace(&code, ends, "");
  return code;
}

bool is_comparison(const std::string& code) {
  static const RE2 texts(R"("(\\.|[^"\\])*"|'(\\.|[^'\\])*')");
  static const RE2 brackets(R"(\([^()]*\))");
  static const RE2 comparison(R"([\w\s.$\[\]+*%-]+([=!]==?|[<>]=?)[\w\s.$\[\]+*%-]+|![\w.$\[\]!]+)");
  constexpr int deepest = 5;
  std::string outline = code;
  RE2::GlobalReplace(&outline, texts, "_");
  for (int depth = 0; depth < deepest; ++depth) RE2::GlobalReplace(&outline, brackets, "_");
  return RE2::FullMatch(outline, comparison);
}

}  // namespace hag::codegen
