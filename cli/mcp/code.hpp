// An agent's statements, in which a reference such as @e5 may stand for a locator.
#pragma once

#include <functional>
#include <hag/error.hpp>
#include <hag/locator.hpp>
#include <map>

#include "grammar/diagnostic.hpp"
#include "grammar/syntax.hpp"

namespace hag::cli::mcp_server {

class Code {
 public:
  // `is_acted_on` tells a step's element from one that is read.
  using Resolve = std::function<Result<Locator>(const std::string& reference, bool is_acted_on)>;

  static tl::expected<Code, grammar::Diagnostic> read(const std::string& text);

  // In their tree, a reference is a variable, and a text that looks like one is not as it was written.
  const std::vector<grammar::Statement>& statements() const { return script_.statements; }
  int line_of(const grammar::Statement& statement) const;
  bool has_references() const;

  // As it was written, with a locator for each reference.
  Result<std::string> source_of(const grammar::Statement& statement, const Resolve& resolve) const;

 private:
  Code(std::string text, grammar::Script script) : text_(std::move(text)), script_(std::move(script)) {}

  std::vector<const grammar::Expression*> references_in(const grammar::Statement& statement) const;

  std::string text_;
  grammar::Script script_;
};

}  // namespace hag::cli::mcp_server
