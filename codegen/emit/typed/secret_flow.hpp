// Where a part of a secret could get out of a generated program.
#pragma once

#include <set>
#include <string>

#include "codegen/emit/typed/outline.hpp"

namespace hag::codegen {

// A script marks each value that it makes from a secret. A program that knows a secret only by its text could
// not hide a letter of one, or its length. These are the origins of the statements that may print or write
// such a part. Variables are told apart by name alone.
struct Leaks {
  std::set<std::string> all;
  std::set<std::string> in_locators;  // Not even a program that keeps marks can hide these.
};

Leaks leaks_in(const ir::Recording& recording);

}  // namespace hag::codegen
