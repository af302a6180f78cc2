// hag's own recording: a Recording as versioned JSON. docs/reference/recordings.md describes it.
#pragma once

#include <hag/error.hpp>
#include <string>

#include "runtime/ir/flow.hpp"

namespace hag::ir {

inline constexpr int file_version = 1;

// A statement on each line. Texts are written as they are, so secrets must be variables by now.
std::string dump_recording(const Recording& recording);

bool is_hag_recording(const Value& file);
Result<Recording> parse_recording(const Value& file);
Result<Term> parse_term(const Value& value);

}  // namespace hag::ir
