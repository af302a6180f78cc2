// The table of steps: what each verb takes, and the function that does it.
#pragma once

#include <hag/error.hpp>
#include <hag/step.hpp>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/core/verb_traits.hpp"

namespace hag::browser {

class StepRun;

// What an operand or an option accepts.
enum class Accepts {
  locator,
  text,
  typed_text,  // Text or a number.
  texts,       // Text or a list of texts.
  choices,     // Text, a number, or a list of them.
  number,
  boolean,
  duration,
  point,  // [x, y]
  tab,    // A number, text or a pattern.
};

struct Operand {
  std::string_view name;
  Accepts accepts;
  OperandRole role = OperandRole::other;
  std::string_view lead;  // What a script writes before it, such as "with" or ",".
  bool optional = false;
};

struct Option {
  std::string_view name;
  Accepts accepts;
};

struct Verb {
  std::string_view name;
  std::vector<Operand> operands;
  std::vector<Option> options;
  Result<void> (*perform)(StepRun& run) = nullptr;
  Trait traits = Trait::none;
};

// Operands that many verbs have.
inline constexpr Operand target_operand{"target", Accepts::locator, OperandRole::target};
inline constexpr Operand output_operand{"path", Accepts::text, OperandRole::output_file};

// Each file in steps/ defines its verbs beside the functions that do them.
std::vector<Verb> capture_verbs();
std::vector<Verb> form_verbs();
std::vector<Verb> keyboard_verbs();
std::vector<Verb> mouse_verbs();
std::vector<Verb> navigation_verbs();
std::vector<Verb> scroll_verbs();
std::vector<Verb> session_verbs();
std::vector<Verb> tab_verbs();

// Those that act on a page.
std::span<const Verb> verbs();
const Verb* find_verb(std::string_view name);

// The step's verb, or a usage error that says which operand or option does not fit it.
Result<const Verb*> validate(const Step& step);

// The same for one operand, which may be known before the others are.
Result<void> check_operand(std::string_view verb_name, size_t index, const Value& value);

}  // namespace hag::browser
