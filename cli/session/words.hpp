// Reads the command line of a verb. CLI11 would cost more time than the verb, and takes an operand such as
// `[name=q]` for a list.
#pragma once

#include "cli/session/verb.hpp"
#include "cli/session/wire.hpp"

namespace hag::cli::shell {

Words split_at(std::string_view text, char separator);

// The flags that every verb takes.
const std::vector<Flag>& common_flags();
// Those that a session starts with. Any verb may be the one that starts it.
const std::vector<Flag>& starting_flags();

// Whether the line is a verb's, if perhaps a wrong one.
bool is_for_a_verb(const Words& words);

struct Line {
  const Verb* verb = nullptr;
  Arguments arguments;
  std::string help;  // If not empty, the line asks for this and no more.
};

Result<Line> read_line(const Words& words);

bool asks_for_json(const Words& words);

// Whether the flag is one of those that a session starts with.
bool is_starting_flag(const std::string& name);

// What the flag says, if it is given. A bare number is milliseconds.
Result<std::optional<Duration>> duration_flag(const Arguments& arguments, const std::string& flag);
std::optional<Duration> duration_in(const std::string& word);

// The first word of each verb.
std::vector<std::string> verb_words();
// Those, for `hag --help`.
std::string verb_overview();

// For --help, with no line break at its end.
std::string example_section(const Example& example);

// `word` is the first of a shell verb.
Example example_of_verb(const std::string& word);

}  // namespace hag::cli::shell
