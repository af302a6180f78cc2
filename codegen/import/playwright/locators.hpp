// Playwright's locators as hag's. A text matches in part and in any case unless it is exact, and ranks start
// at 0.
#pragma once

#include "codegen/import/playwright/things.hpp"

namespace hag::codegen::playwright {

// What `owner.method(arguments)` locates, where the owner is a page or a locator. Nothing for another method.
Result<std::optional<Thing>> located_by(const Thing& owner, const std::string& method, Arguments& arguments);

// Each match, with the hidden ones if Playwright counts those.
ir::Term matches_of(const Thing& locator);

// The locator, for a step that takes files. To Playwright, a file input is a button.
ir::Term as_file_input(ir::Term locator);

}  // namespace hag::codegen::playwright
