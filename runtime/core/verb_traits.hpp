// What can be asked of a verb, so that no code needs to know how one is spelt.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace hag {

enum class Trait : std::uint64_t {
  none = 0,

  // What it does to the page.
  loads_page = 1ULL << 0,    // Its default time limit is that of a page load.
  clicks = 1ULL << 1,        // A press and a release, of any button.
  activates = 1ULL << 2,     // One plain click on an element.
  selects_text = 1ULL << 3,  // In a field, it selects what is there.
  takes_focus = 1ULL << 4,   // Keys that follow go to its target.
  points = 1ULL << 5,        // It only brings the pointer or the viewport to its target, as a click does too.
  by_coordinates = 1ULL << 6,  // It aims at a point, and not at an element.
  holds = 1ULL << 7,           // It leaves a key or a button down.
  strikes_keys = 1ULL << 8,    // It sends whole keystrokes, which add to what a field has.
  replaces = 1ULL << 9,        // It sets a value, so that of two in a row only the last counts.
  ticks = 1ULL << 10,
  unticks = 1ULL << 11,
  scrolls = 1ULL << 12,
  opens_tab = 1ULL << 13,
  switches_tab = 1ULL << 14,
  closes_tab = 1ULL << 15,
  answers_dialog = 1ULL << 16,
  pauses = 1ULL << 17,
  takes_picture = 1ULL << 18,
  passive = 1ULL << 19,  // It leaves the page as it is.

  // Who and what can do it.
  lockable = 1ULL << 20,  // A model may do it, and so a lock may hold it.
  needs_layout = 1ULL << 21,

  // The steps that a script does itself, with no page.
  checks = 1ULL << 22,   // It looks again until its condition holds.
  asserts = 1ULL << 23,  // That check is a verdict, and so can be soft.
  prints = 1ULL << 24,   // Text, for a person.
  outputs = 1ULL << 25,  // JSON.
  fails = 1ULL << 26,
  skips = 1ULL << 27,

  reloads = 1ULL << 40,  // It sends the request of the page again, whatever that was.

  changes_tab = opens_tab | switches_tab | closes_tab,
  writes_result = prints | outputs,
  script_only = checks | writes_result | fails | skips,
};

constexpr Trait operator|(Trait one, Trait other) {
  return static_cast<Trait>(static_cast<std::uint64_t>(one) | static_cast<std::uint64_t>(other));
}

constexpr bool overlap(Trait one, Trait other) {
  return (static_cast<std::uint64_t>(one) & static_cast<std::uint64_t>(other)) != 0;
}

// What an operand is for. A verb has at most one of each but `other`.
enum class OperandRole {
  other,
  target,       // The element that it acts on.
  destination,  // The element that something is dragged to.
  address,      // The URL that it opens.
  text,         // What it enters into a field.
  choice,       // The options that it chooses.
  answer,       // What it tells a dialog.
  key,          // The name of a key or a chord.
  input_file,   // One that it reads, or a list of them.
  output_file,
};

// These read the table of verbs, and are defined with it in runtime/browser/steps/verbs.cpp.

// Whether the verb has any of these traits. It knows a script's own verbs too, and an unknown one has none.
bool has_trait(std::string_view verb, Trait any_of);

std::optional<size_t> operand_index(std::string_view verb, OperandRole role);

// The operand of a Step or an ir::Act that has this role. Null if there is none, or the step ends before it.
template <class AnyStep>
auto* operand_of(AnyStep& step, OperandRole role) {
  const std::optional<size_t> index = operand_index(step.verb, role);
  return index && *index < step.operands.size() ? &step.operands[*index] : nullptr;
}

}  // namespace hag
