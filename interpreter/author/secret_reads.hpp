// Keeps a model's code from learning a secret through the page.
#pragma once

#include <hag/page.hpp>
#include <set>

namespace hag::interpreter {

// Whether the locator matches by a part of a text. Tried often enough, such locators spell out what a page
// shows.
bool matches_in_part(const Locator& locator);

// Page::read. What a field that holds a secret gives is marked as one, even if the field has cut or formatted
// it.
Result<Value> read_warily(Page& page, const Query& query, const std::set<std::string>& secret_fields);

}  // namespace hag::interpreter
