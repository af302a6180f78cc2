// The likely successors of elements that a run did not find. They wait in the results folder until a person
// accepts them, so a frozen run can leave them too.
#pragma once

#include <filesystem>
#include <string>

#include "interpreter/check/lock.hpp"

namespace hag::interpreter {

struct Proposal {
  Value stored;         // The old fingerprint as the lock holds it, or stored_form().
  Value successor;      // The fingerprint to put in its place.
  std::string summary;  // For the person: the old locator and the new one.
};

// What a proposal knows a locator's entry by: its fingerprint, or the entry as it is printed if it has none.
Value stored_form(const LockKey& key, const LockEntry& entry);

// Replaces any earlier one for the same element.
Result<void> propose(const std::filesystem::path& results_folder, const Lock& lock, const Proposal& proposal);

// For an element that has been found after all.
void withdraw_proposal(const std::filesystem::path& results_folder, const Lock& lock, const Value& stored);

// A line for each that waits.
Result<std::string> show_proposals(const std::filesystem::path& results_folder, const Lock& lock);

// Puts the proposed successors into the lock, and gives a line for each.
Result<std::string> accept_proposals(const std::filesystem::path& results_folder, const Lock& lock);

}  // namespace hag::interpreter
