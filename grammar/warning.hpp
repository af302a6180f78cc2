// A diagnostic that does not keep a script from running.
#pragma once

#include "grammar/diagnostic.hpp"

namespace hag::grammar {

struct Warning : Diagnostic {
  std::string_view name;   // Such as "fixed-wait". It never changes.
  bool shows_line = true;  // Not if the line may hold a password.
};

std::string render(const Warning& warning, bool colour = false);

}  // namespace hag::grammar
