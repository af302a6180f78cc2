// Parsed text as a row of tokens, each with what the layout has to know about it.
#pragma once

#include <string_view>
#include <vector>

#include "grammar/syntax.hpp"

namespace hag::grammar {

// What a pair of brackets holds.
enum class Content : std::uint8_t {
  statements,
  values,  // With commas between them.
  fields,  // Of a type, with commas or line breaks between them.
  single,  // One value or type.
};

// The commas between items are no tokens: the layout writes them.
struct Token {
  enum class Kind : std::uint8_t { plain, comment, opening, closing };
  enum class Place : std::uint8_t {
    within_item,
    starts_item,    // A statement, a value of a list, a field; also a closing bracket.
    starts_clause,  // `else`, `catch` or `finally`.
  };

  std::string_view text;
  Kind kind = Kind::plain;
  Place place = Place::within_item;  // A comment has that of the code after it.
  std::uint8_t breaks_before = 0;    // Line breaks, counted up to two.
  bool is_glued = false;             // No space comes before it.
  bool ends_item = false;
  bool ends_last_item = false;

  // For an opening bracket.
  Content content = Content::single;
  bool is_broken = false;  // Its items have lines of their own.

  // Whether it is a """…""" of several lines.
  bool is_long_text() const {
    return text.starts_with(R"(""")") && text.find_first_of("\r\n") != std::string_view::npos;
  }
};

std::vector<Token> tokens_of(const Script& script);
std::vector<Token> tokens_of(const Source& source, const Expression& expression);
std::vector<Token> tokens_of(const Source& source, const Block& block);
// All but the body.
std::vector<Token> tokens_of(const Source& source, const AiStep& step);

}  // namespace hag::grammar
