// The process's two outputs, which may share a terminal with a few lines of status at its foot.
#pragma once

#include <hag/cancellation.hpp>
#include <hag/error.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace hag::interpreter {

// Whether standard error is a terminal that can move its cursor, and one that wants colour as well.
bool is_live_terminal();
bool wants_colour();

// `style` is the parameters of an SGR sequence, such as "1;31".
std::string painted(bool colour, std::string_view style, const std::string& text);

bool is_on_github_actions();

// Under GitHub Actions, neither of these lets its text pass for a workflow command.

// Writes to standard error. If that fails, there is nowhere left to say so.
void write_error_output(std::string_view text);
// Writes to standard output, and fails if that is closed or full.
Result<void> write_output_line(std::string_view line, const Cancellation& cancellation);

// The same JSON value, spelled so that write_output_line has nothing to change.
std::string inert_json(std::string json);

// Writes to standard output as it is.
Result<void> write_output(std::string_view bytes, const Cancellation& cancellation);

// Replaces the lines that stay below all other output. For a live terminal only.
void show_status(std::vector<std::string> lines);

}  // namespace hag::interpreter
