// What can be done with a lock besides running it. Each function gives lines that tell what it did.
#pragma once

#include <span>
#include <string>

#include "interpreter/check/program.hpp"

namespace hag::interpreter {

// The entries in the order of the script, each with its place, and the AI steps that have none.
std::string show_lock(const Module& module);

// Removes the entries of steps that the script no longer has.
Result<std::string> prune_lock(const Module& module);

// Lets each body that version 1 wrote replay again.
Result<std::string> confirm_lock(const Module& module);

// Moves each body that holds for any values from the lock into the script.
Result<std::string> inline_lock(const Module& module, const stdlib::Library& library);

// After a run, puts the locators that healed into the file. `copies` are that file as each program read it.
Result<std::string> write_repairs(std::span<const Module* const> copies, const stdlib::Library& library,
                                  bool frozen);

}  // namespace hag::interpreter
