// What hag says of its own command line: examples, the man page and the shells' completions.
#pragma once

#include <filesystem>
#include <hag/error.hpp>

#include "cli/settings/command.hpp"

namespace hag::cli::manual {

// For the build, with a folder after it. It is no part of the command line that users are promised.
inline constexpr std::string_view writing_flag = "--write-manual";

// Writes hag.1, and hag, _hag and hag.fish for bash, zsh and fish.
Result<void> write_files(const std::filesystem::path& folder);

// The parts of those files that come from the tables of commands and verbs.
std::string man_sections();
std::string completion_table();

}  // namespace hag::cli::manual
