// The patterns by which `number` reads a text. Generated Playwright tests get the same table.
#pragma once

#include <hag/locator.hpp>
#include <map>
#include <string_view>

namespace hag {

// By name, in the syntax that RE2 and JavaScript share.
const std::map<std::string_view, Pattern>& number_patterns();

}  // namespace hag
