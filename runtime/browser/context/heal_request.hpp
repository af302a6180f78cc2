// Steps that know their elements: each locator is checked against a fingerprint, and heals if it can.
#pragma once

#include <hag/page.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/core/deadline.hpp"

namespace hag::browser {

// An element as it should be written down.
struct ElementDescriptor {
  Locator locator;    // The one that a careful person would write, frames included.
  Value fingerprint;  // As runtime/injected/heal/fingerprint.ts defines it. Its texts are not masked.
};

// What is known of the element of one locator in a step.
struct HealRequest {
  // Null if the element has not been seen before: the locator is then trusted, and the element described.
  Value fingerprint;
  // The values of the step's variables, which will differ in other runs.
  std::vector<std::string> variables;
  // What a recording said of the step. With no fingerprint, the element's name must fit it.
  std::string sentence;
  // The locator's fallbacks are a recording's, so what they find must have the name that it recorded.
  bool has_fallbacks = false;

  // Set by the step: for a first sight, and for an element that had to be found by its fingerprint.
  std::optional<ElementDescriptor> descriptor;
  bool is_healed = false;
  bool is_lost = false;  // The step failed with ErrorCode::no_element, for want of this very element.
};

// By the index of the operand.
using HealRequests = std::map<size_t, HealRequest>;

// Page::perform, for a step some of whose locators have a HealRequest. A match that disagrees with its
// fingerprint is never acted on. If the step fails for want of its element, the hints name the best
// candidates.
Result<void> perform(Page& page, const Step& step, HealRequests& heals);

// The one match of `target`, which may be a snapshot's reference, without acting on it.
Result<ElementDescriptor> describe_element(Page& page, const Locator& target,
                                           const std::vector<std::string>& variables,
                                           const Deadline& deadline);

}  // namespace hag::browser
