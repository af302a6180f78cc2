// The prompt of `hag repl` and of --pause-on-failure, on a terminal or with piped input.
#pragma once

#include <string>

#include "grammar/diagnostic.hpp"

namespace hag::interpreter {
class Console;
}

namespace hag::cli::repl {

// Begins with the entry `first`, unless that is empty. Gives the exit status.
int converse(interpreter::Console& console, const std::string& first, bool is_quiet);

// Shows the problem first. Gives whether more tests may start.
bool pause_at(interpreter::Console& console, const grammar::Diagnostic& problem);

}  // namespace hag::cli::repl
