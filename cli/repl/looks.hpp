// What the prompt shows of values, names and the page. Secrets are hidden in all of it.
#pragma once

#include "interpreter/runner/console.hpp"

namespace hag::cli::repl {

// As a script would write it. A locator comes with the texts of its first matches.
std::string value_listing(const Value& value, interpreter::Console& console);

std::string name_listing(interpreter::Console& console);

Result<std::string> page_listing(interpreter::Console& console);

}  // namespace hag::cli::repl
