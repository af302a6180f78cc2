// Does a step whose elements the lock knows. Each is found by its locator, else by its fingerprint, else by a
// model. A locator that a person wrote and a line of a locked body both come this way.
#pragma once

#include "interpreter/check/lock.hpp"
#include "interpreter/eval/evaluator.hpp"
#include "runtime/browser/context/heal_request.hpp"

namespace hag::interpreter {

// How a step came to one of its elements.
struct Sighting {
  Locator locator;  // The one that leads to it.
  // Only if it was seen for the first time, or found by other means than its locator.
  std::optional<browser::ElementDescriptor> element;
  bool is_healed = false;
  bool is_chosen_by_model = false;  // In this step.
};

// One locator of a step, and what is known of its element.
struct HealTarget {
  size_t operand = 0;
  Value written;  // The step's own operand may be a replacement for it.
  browser::HealRequest request;
  Value old_element;  // The fingerprint that a report of a heal shows.

  bool may_ask_model = false;
  bool is_replaced_by_model = false;  // In an earlier run.

  // For proposing a successor: the lock, the fingerprint as it holds it, and the values that were put into
  // that.
  const Lock* lock = nullptr;
  Value stored;
  Value::Object variables;

  // Called once the step is done, in the order of the targets.
  std::function<Result<void>(const Sighting&)> remember;
};

// Tells the listener of each heal.
Result<void> perform_healing(Evaluator& evaluator, const StepRequest& request,
                             const std::vector<HealTarget>& targets);

}  // namespace hag::interpreter
