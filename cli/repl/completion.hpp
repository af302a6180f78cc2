// What Tab offers: the language's words, the names in scope, and locators for what the page shows.
#pragma once

#include "cli/repl/line_editor.hpp"
#include "interpreter/runner/console.hpp"

namespace hag::cli::repl {

// `before` is the line up to the cursor, and `commands` are those of the prompt, such as ":save".
Completion completion_for(std::string_view before, const std::vector<std::string>& commands,
                          interpreter::Console& console);

}  // namespace hag::cli::repl
