// A script as a Recording, from which it can be written in another language.
#pragma once

#include "codegen/import/imported.hpp"
#include "interpreter/check/program.hpp"

namespace hag::interpreter {

// An AI step becomes its body, written or locked, and locators bring their fingerprints. What a Recording has
// no form for becomes a call of that name, which a writer then refuses with its line.
// With `copies_paging`, it has the functions of std/paging that `every page` runs on.
codegen::Imported recording_of(const Program& program, const stdlib::Library& library, bool copies_paging);

}  // namespace hag::interpreter
