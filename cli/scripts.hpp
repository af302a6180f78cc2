// From the files and folders on a command line to checked programs.
#pragma once

#include "cli/settings.hpp"
#include "interpreter/program.hpp"

namespace hag::cli {

// Scripts that follow one another and have the same settings file.
struct Batch {
  Settings settings;
  interpreter::Library library;
  std::vector<interpreter::Program> programs;
};

// Prints every error in any of them, and then gives null. A folder stands for the .hag files below it.
// The programs last until the process ends, which is quicker than taking their trees apart.
const std::vector<Batch>* load_scripts(const Arguments& arguments,
                                       interpreter::Diagnostics* mistakes = nullptr);

// Prints an error that has no place in a script, and gives its exit status.
int report(const Error& error);

}  // namespace hag::cli
