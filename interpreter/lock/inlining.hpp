// Works out the edits that turn entries of a lock into bodies in the script.
#pragma once

#include "interpreter/check/lock.hpp"

namespace hag::interpreter {

struct Edit {
  grammar::Span span;
  std::string text;
};

// The edits must not overlap. All else stays, byte for byte.
std::string with_edits(std::string_view text, std::vector<Edit> edits);

class Inliner {
 public:
  Inliner(const Module& module, const stdlib::Library& library);

  // A failure says why the step has to stay as it is.
  Result<void> add(const AiAnchor& anchor);
  std::vector<Edit> edits() const;

 private:
  Result<std::string> body_for(const AiAnchor& anchor, const LockEntry& entry);
  std::string with_line_breaks(std::string_view text, std::string_view indent) const;

  const Module& module_;
  const stdlib::Library& library_;
  std::set<const grammar::AiStep*> in_heads_;  // Where a `{` would open the block of an `if` or its like.
  std::set<std::string> declared_secrets_;
  std::set<std::string> missing_secrets_;  // A lock sees every secret, and a script those that it declares.
  std::vector<Edit> edits_;
};

}  // namespace hag::interpreter
