// One thing done to a page, whoever asked for it: a script, a model, a recording or a program.
#pragma once

#include <hag/value.hpp>
#include <optional>
#include <string>
#include <vector>

namespace hag {

// A position in a script. Lines and columns count from 1; an empty file means nowhere.
struct Place {
  std::string file;
  int line = 0;
  int column = 0;
};

// What an element looked like when a step was recorded. With it the step heals when its locator no longer
// leads to that element, and never acts on another.
struct Fingerprint {
  std::string json;         // As a lock file holds it. Empty if there is none.
  Value::Object variables;  // The value of each ${name} in it.
};

// What any step may end in.
struct StepOptions {
  Value::Object with;                     // A script's `using {…}`.
  std::optional<Duration> within;         // The time limit, if not the page's default.
  std::vector<Fingerprint> fingerprints;  // For the step's locators, in order.
};

struct Step {
  std::string verb;      // As a script spells it: "click", "click at", "scroll down", "switch tab".
  Value::List operands;  // In the order that a script writes them; null for one that is left out.
  StepOptions options;
  Place place;  // Files that the step reads are relative to this one.
};

// The step as a script would write it.
std::string to_string(const Step& step);

}  // namespace hag
