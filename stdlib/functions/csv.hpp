// CSV text to and from lists of rows.
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace hag::stdlib {

// An object of texts for each row after the first, which names the fields. Empty rows are skipped.
// The separator is a comma, a semicolon, a tab or a bar: whichever the first row has most of.
Result<Value> parse_csv(std::string_view text, std::string_view separator = "");

// Rows are all objects, whose fields' names make a first row, or all lists.
Result<std::string> format_csv(const Value::List& rows);

// How a file's rows are written.
struct CsvLayout {
  std::vector<std::string> names;  // None until it has its first row. A column with no name has "".
  char separator = ',';
  std::string line_end = "\n";
};

// From the first lines of a file. The last of them may end inside a cell.
Result<CsvLayout> csv_layout_of(std::string_view start);

// Objects as further rows. If the layout has no names, it gets theirs, and those come first.
Result<std::string> format_csv_rows(const Value::List& rows, CsvLayout& layout);

}  // namespace hag::stdlib
