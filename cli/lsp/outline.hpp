// What a text declares at its top level, whether or not all of it parses.
#pragma once

#include "grammar/syntax.hpp"

namespace hag::cli::lsp {

struct Declaration {
  enum class Kind { local, global, input, function, schema, server };

  Kind kind;
  std::string name;
  grammar::Span place;
  grammar::Span shown;  // The code that tells what it is.
  grammar::Span scope;  // Of a local or a global.
};

struct Outline {
  explicit Outline(const std::shared_ptr<const grammar::Source>& source);

  std::vector<std::uint32_t> starts{0};  // Of pieces that can be parsed alone, in order.
  std::vector<Declaration> declarations;
  std::vector<grammar::Name> imports;
  std::vector<grammar::Span> patterns;  // Half of one would pass for a division.
};

// The offsets in a piece count from its start.
inline grammar::Span shifted(grammar::Span span, std::uint32_t start) {
  return {span.begin + start, span.end + start};
}

}  // namespace hag::cli::lsp
