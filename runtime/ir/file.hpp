// hag's own recording: a Recording as versioned JSON. docs/reference/recordings.md describes it.
#pragma once

#include <hag/error.hpp>
#include <string>

#include "runtime/ir/flow.hpp"

namespace hag::ir {

// Version 2 adds `where`, `map`, `every page`, `session`, optional steps, the locators from `having` on and
// the states after `focused`.
inline constexpr int newest_file_version = 2;

// A statement on each line, in the oldest version that can hold them all. Texts are written as they are, so
// secrets must be variables by now.
std::string dump_recording(const Recording& recording);

bool is_hag_recording(const Value& file);
Result<Recording> parse_recording(const Value& file);
Result<Term> parse_term(const Value& value);

}  // namespace hag::ir
