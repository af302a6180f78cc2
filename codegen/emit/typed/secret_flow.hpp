// Where a part of a secret could get out of a generated program.
#pragma once

#include <string>
#include <vector>

#include "codegen/emit/typed/outline.hpp"

namespace hag::codegen {

// A script marks each value that it makes from a secret. A program knows a secret only by its text, so it
// could not hide a letter of one, or its length. These are the origins of the statements that may print or
// write such a part. Variables are told apart by name alone.
std::vector<std::string> leaks_in(const ir::Recording& recording, const Outline& outline);

}  // namespace hag::codegen
