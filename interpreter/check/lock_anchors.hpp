// The places in a script that can have an entry in its lock, and their keys.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "codegen/lock/lock.hpp"
#include "grammar/syntax.hpp"

namespace hag::interpreter {

struct Module;

// A part of an instruction or a locator that may differ from run to run, and its name in the lock.
struct Placeholder {
  std::string name;
  const grammar::Expression* expression;
};

struct AiAnchor {
  const grammar::AiStep* step;
  codegen::LockKey key;                   // With "" for an instruction that is computed.
  std::vector<Placeholder> placeholders;  // One for each ${…}.
  bool gives_answer;                      // Whether the script uses its value.

  codegen::LockKey key_for(const std::string& instruction) const;
  // Whether it is the step of an entry, for some instruction.
  bool owns(const codegen::LockKey& entry) const;
};

struct LocatorAnchor {
  const grammar::Expression* locator;
  codegen::LockKey key;
  std::vector<Placeholder> placeholders;  // The variables in its texts.
  bool is_plain = true;                   // Nothing but its blanks can make it differ.
};

// Each list is in the order of the text.
struct LockAnchors {
  std::vector<AiAnchor> ai_steps;
  std::vector<LocatorAnchor> locators;
  std::unordered_map<const void*, size_t> indexes;  // By step, or by locator.

  const AiAnchor& of(const grammar::AiStep& step) const { return ai_steps[indexes.at(&step)]; }
  const LocatorAnchor& of(const grammar::Expression& locator) const { return locators[indexes.at(&locator)]; }
};

LockAnchors find_anchors(const Module& module);

// The indexes of the operands that are locators; none for a step that does not act on a page.
std::vector<size_t> locator_operands(std::string_view verb);
// The first of them that is written, which an optional step waits for.
std::optional<size_t> awaited_operand(const grammar::StepStatement& step);

}  // namespace hag::interpreter
