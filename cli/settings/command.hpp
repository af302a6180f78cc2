// A subcommand, described as data. Only main.cpp sees the library that parses the command line.
#pragma once

#include <hag/cancellation.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace hag::cli {

struct Flag {
  std::string names;  // Its spellings, the main one first: "--output,-o".
  std::string value;  // What help calls its value, such as "FILE". Empty for a switch.
  std::string help;
};

struct Positional {
  std::string name;  // Empty if the command takes none.
  std::string help;
  bool required = true;
  bool repeats = false;
  std::vector<std::string> words;  // What the first one can be, if it is one of a few.
};

// Whole command lines, one to a line. It has no default, so a command that lacks one does not compile.
struct Example {
  Example(const char* text) : lines(text) {}  // NOLINT(google-explicit-constructor)

  std::string lines;
};

// What the user gave.
struct Arguments {
  std::vector<std::string> positional;
  std::map<std::string, std::vector<std::string>> flags;  // By main spelling: every value, in order.
  Cancellation interruption;                              // Set by SIGINT, SIGTERM and SIGHUP.

  bool has(const std::string& flag) const { return flags.contains(flag); }
  std::vector<std::string> all(const std::string& flag) const {
    return has(flag) ? flags.at(flag) : std::vector<std::string>();
  }
  std::optional<std::string> last(const std::string& flag) const {
    return has(flag) ? std::optional(flags.at(flag).back()) : std::nullopt;
  }
};

struct Command {
  std::string name;
  std::string summary;
  Example example;
  Positional positional;
  std::vector<Flag> flags;
  int (*run)(const Arguments& arguments) = nullptr;  // Gives the exit status.
};

// Each is defined in the file that bears its name, and listed in commands.cpp.
std::vector<Command> commands();

}  // namespace hag::cli
