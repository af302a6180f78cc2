// CSV text to and from lists of rows.
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>
#include <string>
#include <string_view>

namespace hag::stdlib {

// An object of texts for each row after the first, which names the fields. Empty rows are skipped.
// The separator is a comma, a semicolon, a tab or a bar: whichever the first row has most of.
Result<Value> parse_csv(std::string_view text, std::string_view separator = "");

// Rows are all objects, whose fields' names make a first row, or all lists.
Result<std::string> format_csv(const Value::List& rows);

}  // namespace hag::stdlib
