// From the files and folders on a command line to checked programs.
#pragma once

#include <optional>

#include "interpreter/program.hpp"

namespace hag::cli {

// Prints every error in any of them, and then gives nothing. A folder stands for the .hag files below it.
std::optional<std::vector<interpreter::Program>> load_scripts(const std::vector<std::string>& paths);

// Prints an error that has no place in a script, and gives its exit status.
int report(const Error& error);

}  // namespace hag::cli
