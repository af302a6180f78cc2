// From the files and folders on a command line to checked programs.
#pragma once

#include "interpreter/program.hpp"

namespace hag::cli {

// Prints every error in any of them, and then gives null. A folder stands for the .hag files below it.
// The programs last until the process ends, which is quicker than taking their trees apart.
const std::vector<interpreter::Program>* load_scripts(const std::vector<std::string>& paths);

// Prints an error that has no place in a script, and gives its exit status.
int report(const Error& error);

}  // namespace hag::cli
