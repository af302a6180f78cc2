// Playwright's locators as hag's. They keep their meaning inside `playwright(…)`, where ranks start at 1.
#pragma once

#include "codegen/import/importer.hpp"
#include "codegen/import/playwright/things.hpp"

namespace hag::codegen::playwright {

// What `owner.method(arguments)` locates, where the owner is a page or a locator. Nothing for another method.
Result<std::optional<Thing>> located_by(const Thing& owner, const std::string& method, Arguments& arguments,
                                        Importer& importer);

// For a step or a read.
ir::Term target_of(const Thing& locator);

// Its match at that index, from 0, or -1 for the last.
Result<Thing> ranked(Thing owner, double index);

}  // namespace hag::codegen::playwright
