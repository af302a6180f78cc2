// The warnings that `# allow:` comments permit.
#pragma once

#include <set>

#include "grammar/syntax.hpp"
#include "grammar/warning.hpp"

namespace hag::interpreter {

// A comment covers its line, or the next if it stands alone. It also covers the rest of the statement there,
// apart from its blocks, since formatting may spread that over more lines.
class Allowances {
 public:
  explicit Allowances(const grammar::Script& script);

  bool covers(const grammar::Warning& warning) const;

 private:
  struct Extent {
    grammar::Span span;
    size_t outer;
  };

  void list_statements(const grammar::Script& script);
  size_t statement_at(std::uint32_t offset) const;

  const grammar::Source& source_;
  std::vector<Extent> extents_;  // The whole script, then each statement in the order of the text.
  std::set<std::pair<int, std::string>> by_line_;
  std::set<std::pair<size_t, std::string>> by_statement_;
};

}  // namespace hag::interpreter
