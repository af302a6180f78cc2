// JavaScript, TypeScript or Python as tokens, grouped by their brackets.
#pragma once

#include <hag/error.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace hag::codegen::playwright {

enum class Language { javascript, python };

struct Token {
  enum class Kind { word, number, text, pattern, symbol, group, comment };

  Kind kind = Kind::symbol;
  // For a group, its opening bracket. A text has parts in its place: words for what is literal, and groups
  // for what is computed.
  std::string spelling;
  std::vector<Token> parts;
  int line = 0;
  int column = 0;
  bool starts_line = false;

  bool is(std::string_view wanted) const {
    return kind != Kind::comment && kind != Kind::pattern && spelling == wanted;
  }
};

// Fails only for brackets that do not pair, or nest too deeply.
Result<std::vector<Token>> tokens_of(std::string_view source, Language language);

}  // namespace hag::codegen::playwright
