// Selenium's key sequences, such as "lamp${KEY_ENTER}".
#pragma once

#include "codegen/import/selenium/variables.hpp"

namespace hag::codegen::selenium {

// A `type` or a `press` for each part, with no target.
Result<std::vector<ir::Act>> key_steps(const std::string& sequence, Variables& variables);

}  // namespace hag::codegen::selenium
