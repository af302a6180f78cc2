// The options of a `parallel for`.
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>
#include <string>

namespace hag::interpreter {

struct LoopOptions {
  int workers = 4;
  double rate = 0;  // Requests a second for each host, or 0 for any number.
  int max_failures = 1;
  std::string checkpoint;  // Empty for none.
  bool allows_changes = false;
};

// From an object, or null. An option that is null has its default.
Result<LoopOptions> loop_options_from(const Value& given);

}  // namespace hag::interpreter
