// What to tell a user whose machine has no browser that works.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hag::browser {

enum class Need { browser, window, font };

// A hint with the command for this machine's distribution.
std::string how_to_install(Need need);

// Hints with the cause and the cure, for a browser that printed `said` and did not start. None if hag does
// not know the cause.
std::vector<std::string> explain_failed_start(std::string_view program, std::string_view said);

}  // namespace hag::browser
