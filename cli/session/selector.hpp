// The ways in which a verb may name an element.
#pragma once

#include <hag/error.hpp>
#include <hag/locator.hpp>
#include <string>

namespace hag::cli::shell {

// Takes @e2, //xpath, text=Submit, text*=Sub, role=link name=Issues and a script's locator. The rest is CSS.
Result<Locator> read_selector(const std::string& selector);

// Matches wherever the text occurs, in any letter case.
Pattern anywhere(std::string_view text);

}  // namespace hag::cli::shell
