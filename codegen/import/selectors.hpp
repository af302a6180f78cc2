// Other tools' selectors as locators, and the choice among a step's alternatives.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/ir/flow.hpp"

namespace hag::codegen {

// How well a selector will last, the best first.
enum class Grade {
  named,       // By what a person sees.
  marked,      // By an id or an attribute.
  plain,       // By class or structure, with no position.
  guarded,     // By position, and held to its text.
  guessed,     // By a name whose source is not known.
  generated,   // By an id that a framework made up.
  positional,  // Finds whatever stands in that place.
};

struct Selector {
  ir::LocatorTerm locator;
  Grade grade = Grade::plain;
  std::string tag;  // Of the element, if the selector shows it.
};

Selector css_selector(const std::string& source);
// One that only tests an id or a name becomes CSS, so that the same selector is not kept twice.
Selector xpath_selector(const std::string& source);
Selector attribute_selector(const std::string& attribute, const std::string& value);

// A pattern that matches wherever `text` is.
Pattern pattern_for(const std::string& text);

// Whether a selector goes by the position of a row. Each row has its own "Delete", so only that tells which.
bool picks_row(const std::string& selector);

// The frame with this index, from 0, among its document's.
ir::LocatorTerm frame_at(int index);

// Where steps look: a frame, or nothing for the top document.
using Scope = std::optional<ir::LocatorTerm>;
ir::LocatorTerm scoped(ir::LocatorTerm locator, const Scope& scope);

// `script`, made to run in the scope's document.
ir::Term scoped_script(ir::Term script, const Scope& scope);

struct Target {
  ir::Term locator;
  ir::Clues clues;
};

// The best, with the others as its fallbacks. Where there is a better one, a position is no fallback: if the
// element has gone, it would find the neighbour.
Target choose_target(std::vector<Selector> alternatives, const Scope& scope);

// The step, with `target` in its place among the other operands.
ir::Act act_on(std::string verb, Target target, std::vector<ir::Term> others = {});

}  // namespace hag::codegen
