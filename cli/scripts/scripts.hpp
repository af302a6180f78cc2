// From the files and folders on a command line to checked programs.
#pragma once

#include "cli/settings/settings.hpp"
#include "grammar/warning.hpp"
#include "interpreter/check/program.hpp"

namespace hag::cli {

// Scripts that follow one another and have the same settings file.
struct Batch {
  std::vector<Settings> projects;  // Never empty: a file that has none counts as one with no name.
  stdlib::Library library;
  std::vector<interpreter::Program> programs;

  // For what all projects share.
  const Settings& settings() const { return projects.front(); }
};

// The built-ins, and the MCP servers that the settings name.
stdlib::Library library_for(const interpreter::RunOptions& run);

// Each file once. A folder stands for the .hag files below it.
std::vector<std::filesystem::path> script_files(const Arguments& arguments,
                                                interpreter::Diagnostics& problems);

// Those that have no errors. They last until the process ends, which is quicker than taking their trees
// apart.
const std::vector<Batch>& read_scripts(const Arguments& arguments, interpreter::Diagnostics& problems);

// Prints every error in any of them, and then gives null.
const std::vector<Batch>* load_scripts(const Arguments& arguments,
                                       interpreter::Diagnostics* mistakes = nullptr);

// Prints the first fifty, and the number of the rest.
void print_problems(const interpreter::Diagnostics& problems);
void print_problems(const std::vector<grammar::Warning>& warnings);

// Prints an error that has no place in a script, and gives its exit status.
int report(const Error& error);

}  // namespace hag::cli
