#include "stdlib/functions/csv.hpp"

#include <csv.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>

#include "runtime/core/text.hpp"
#include "stdlib/functions/functions.hpp"
#include "stdlib/values/operators.hpp"
#include "stdlib/values/values.hpp"

namespace hag::stdlib {
namespace {

using Cells = std::vector<std::string>;

constexpr size_t max_cells = max_list_items;
// Each row's object has its own copy of the names.
constexpr size_t max_repeated_name_bytes = size_t{1} << 30;

Result<void> check_cell_count(size_t cells) {
  if (cells <= max_cells) return {};
  return failure(fmt::format("the table has more than {} cells", max_cells));
}

bool is_blank(const std::string& cell) {
  return trimmed(cell).empty();
}

bool is_blank_row(const Cells& cells) {
  return std::ranges::all_of(cells, is_blank);
}

using SeparatorCounts = std::array<size_t, 4>;
constexpr std::string_view separators = ",;\t|";

// For each of the first rows that are not blank, how often it has each separator outside quotes.
std::vector<SeparatorCounts> count_separators(std::string_view text) {
  constexpr size_t most_rows = 100;
  std::vector<SeparatorCounts> rows;
  bool is_quoted = false;
  bool is_in_row = false;
  for (const char c : text) {
    if (!is_quoted && (c == '\n' || c == '\r')) {
      if (rows.size() == most_rows) break;
      is_in_row = false;
    } else if (c != ' ') {
      if (!std::exchange(is_in_row, true)) rows.emplace_back();
      if (c == '"') is_quoted = !is_quoted;
      if (const size_t at = separators.find(c); !is_quoted && at != std::string_view::npos)
        ++rows.back().at(at);
    }
  }
  return rows;
}

// The one that every row has equally often, or else the commonest in the first row.
Result<char> separator_of(std::string_view text) {
  const std::vector<SeparatorCounts> rows = count_separators(text);
  if (rows.empty()) return ',';
  const SeparatorCounts& first = rows.front();
  std::string steady;
  for (size_t at = 0; rows.size() > 1 && at < separators.size(); ++at) {
    const auto agrees = [&](const SeparatorCounts& row) { return row.at(at) == first.at(at); };
    if (first.at(at) > 0 && std::ranges::all_of(rows, agrees)) steady += separators[at];
  }
  if (steady.size() == 1) return steady[0];
  const auto* commonest = std::ranges::max_element(first);
  const bool is_tied = rows.size() > 1 && *commonest > 0 && std::ranges::count(first, *commonest) > 1;
  if (steady.empty() && !is_tied) return separators[static_cast<size_t>(commonest - first.begin())];
  return failure("its rows can be split in two ways",
                 {R"(name the separator, as in read_csv(path, "utf-8", ";"))"});
}

// A spreadsheet shows what follows an apostrophe as text. A formula that has apostrophes before it gets one
// more, so that reading can take one off.
bool needs_apostrophe(std::string_view text) {
  static const RE2 formula(R"(^'*(?:[\t\r]|[\s\pZ]*[-=+@＝＋－＠]))");
  static const RE2 plain_number(R"('*[-+]?\d[\d.,]*)");
  const re2::StringPiece piece(text.data(), text.size());
  return RE2::PartialMatch(piece, formula) && !RE2::FullMatch(piece, plain_number);
}

// What the parser has found so far.
struct CsvRows {
  std::vector<Cells> rows{1};  // An empty row has no cells.
  size_t cells = 0;            // An empty row counts as one.
  size_t present = 0;          // How many cells of this row are quoted or have text.
  int last_ending = 0;
  bool ends_in_returns = false;

  void add_cell(const char* bytes, size_t size) {
    ++cells;
    present += bytes != nullptr ? 1 : 0;
    const std::string_view text(bytes, size);
    rows.back().emplace_back(text.substr(text.starts_with('\'') && needs_apostrophe(text) ? 1 : 0));
  }

  void end_row(int ending) {
    Cells& row = rows.back();
    if (std::exchange(last_ending, ending) == '\r' && ending == '\n' && row.empty()) return;
    if (ending >= 0) ends_in_returns = ending == '\r';
    if (row.empty()) ++cells;
    // format_row marks a row of blanks by quoting its first cell. Other programs quote all cells, or none.
    const bool is_marked = present > 0 && (row.size() == 1 || present < row.size() ||
                                           !std::ranges::all_of(row, &std::string::empty));
    if (is_blank_row(row) && !is_marked) row.clear();
    static const RE2 line_break("\r\n?");
    for (std::string& cell : row) {
      if (ends_in_returns && cell.find('\r') != std::string::npos)
        RE2::GlobalReplace(&cell, line_break, "\n");
    }
    present = 0;
    rows.emplace_back();
  }
};

// Every row, empty ones too, so that their numbers are those that a spreadsheet shows.
Result<std::vector<Cells>> split_rows(std::string_view text, char separator) {
  CsvRows table;
  const auto on_cell = [](void* bytes, size_t size, void* data) {
    static_cast<CsvRows*>(data)->add_cell(static_cast<const char*>(bytes), size);
  };
  const auto on_row = [](int ending, void* data) { static_cast<CsvRows*>(data)->end_row(ending); };
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  csv_set_blk_size(&parser, 65536);
  while (!text.empty() && table.cells <= max_cells && csv_error(&parser) == CSV_SUCCESS)
    text.remove_prefix(
        csv_parse(&parser, text.data(), std::min<size_t>(text.size(), 65536), on_cell, on_row, &table));
  // A quote inside a cell, as in 5" nail, is let pass, but one that is never closed is not.
  const bool is_whole = text.empty() &&
                        csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_EMPTY_IS_NULL) == 0 &&
                        csv_fini(&parser, on_cell, on_row, &table) == 0;
  csv_free(&parser);
  HAG_TRY(check_cell_count(table.cells));
  if (!is_whole) return failure(fmt::format("row {} has a quote that is never closed", table.rows.size()));
  return std::move(table.rows);
}

Result<Cells> column_names(Cells cells) {
  std::set<std::string> seen;
  for (std::string& name : cells) {
    name = std::string(trimmed(name));
    if (!name.empty() && !seen.insert(name).second)
      return failure(fmt::format("two columns are named `{}`", name));
  }
  while (cells.back().empty()) cells.pop_back();
  return cells;
}

// Short rows are filled up, so a small file can stand for a vast table.
Result<void> check_table_size(const Cells& names, std::span<const Cells> rows) {
  const auto count = static_cast<size_t>(std::ranges::count_if(rows, std::not_fn(&Cells::empty)));
  HAG_TRY(check_cell_count(count * names.size()));
  size_t name_bytes = 0;
  for (const std::string& name : names) name_bytes += name.size();
  if (count * name_bytes <= max_repeated_name_bytes) return {};
  return failure(fmt::format("the names of the columns, repeated for each row, are over {} MiB",
                             max_repeated_name_bytes >> 20));
}

std::string format_cell(const Value& value) {
  static const RE2 needs_quotes(R"([",;|\t\r\n]|^ | $|^sep=)");
  std::string text = value.is_null() ? "" : text_form(value);
  if (!value.is(Value::Type::number) && needs_apostrophe(text)) text.insert(0, "'");
  if (!RE2::PartialMatch(text, needs_quotes)) return text;
  std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '\0');
  csv_write(quoted.data(), quoted.size(), text.data(), text.size());
  return quoted;
}

std::string format_row(const Value::List& values, const CsvLayout& layout = {}) {
  Cells cells;
  std::ranges::transform(values, std::back_inserter(cells), format_cell);
  if (!cells.empty() && std::ranges::all_of(cells, &std::string::empty)) cells[0] = R"("")";
  return fmt::format("{}{}", fmt::join(cells, std::string_view(&layout.separator, 1)), layout.line_end);
}

// Excel's way of naming the separator.
bool names_separator(std::string_view text) {
  return text.size() > 5 && text.starts_with("sep=") && (text[5] == '\r' || text[5] == '\n');
}

// Up to the first line break that is outside quotes.
std::string_view first_row_of(std::string_view text) {
  bool is_quoted = false;
  const auto* end = std::ranges::find_if(text, [&](char c) {
    is_quoted = is_quoted != (c == '"');
    return !is_quoted && (c == '\n' || c == '\r');
  });
  return {text.begin(), end};
}

// Each once, in the order in which they first come.
Cells field_names_of(const Value::List& rows) {
  std::set<std::string_view> seen;
  Cells names;
  for (const Value& row : rows) {
    for (const auto& field : row.as_object()) {
      if (seen.insert(field.first).second) names.push_back(field.first);
    }
  }
  return names;
}

}  // namespace

Result<Value> parse_csv(std::string_view text, std::string_view separator) {
  if (separator.size() > 1) return usage_error("the separator must be one ASCII character");
  const bool is_named = names_separator(text);
  if (is_named && separator.empty()) separator = text.substr(4, 1);
  const char mark = separator.empty() ? HAG_TRY(separator_of(text)) : separator[0];
  const std::vector<Cells> rows = HAG_TRY(split_rows(text.substr(is_named ? 5 : 0), mark));
  Cells names;
  Value::List objects;
  for (size_t index = 0; index < rows.size(); ++index) {
    const Cells& cells = rows[index];
    if (names.empty() ? is_blank_row(cells) : cells.empty()) continue;
    if (names.empty()) {
      names = HAG_TRY(column_names(cells));
      HAG_TRY(check_table_size(names, std::span(rows).subspan(index)));
      continue;
    }
    Value::Object object;
    for (size_t column = 0; column < std::max(names.size(), cells.size()); ++column) {
      const std::string cell = column < cells.size() ? cells[column] : "";
      if (column < names.size() && !names[column].empty()) {
        object.emplace_back(names[column], cell);
      } else if (!is_blank(cell)) {
        return failure(fmt::format("row {} has a value in column {}, which has no name in the first row",
                                   index + 1, column + 1),
                       {"the first row must name every column, with no title above it; a third argument "
                        "names the separator"});
      }
    }
    objects.emplace_back(std::move(object));
  }
  return objects;
}

Result<std::string> format_csv(const Value::List& rows) {
  for (const Value& row : rows) {
    if (row.type() != rows[0].type() || !(row.is(Value::Type::object) || row.is(Value::Type::list)))
      return wrong_type("`write_csv`", "rows that are all objects or all lists", row);
  }
  CsvLayout layout;
  if (!rows.empty() && rows[0].is(Value::Type::object)) return format_csv_rows(rows, layout);
  std::string text;
  for (const Value& row : rows) {
    text += format_row(row.as_list());
    HAG_TRY(check_text_size(text.size()));
  }
  return text;
}

Result<CsvLayout> csv_layout_of(std::string_view start) {
  CsvLayout layout;
  if (names_separator(start)) {
    layout.separator = start[4];
    start.remove_prefix(5);
  } else {
    const Result<char> separator = separator_of(start);
    if (!separator) return failure(separator.error().message);
    layout.separator = *separator;
  }
  if (separators.find(layout.separator) == std::string_view::npos)
    return failure("its separator is not a comma, a semicolon, a tab or a bar");
  while (!start.empty() && layout.names.empty()) {
    const std::string_view row = first_row_of(start);
    start.remove_prefix(row.size());
    if (!start.empty()) layout.line_end = start.substr(0, start.starts_with("\r\n") ? 2 : 1);
    start.remove_prefix(std::min(start.size(), layout.line_end.size()));
    const Cells cells = HAG_TRY(split_rows(row, layout.separator)).front();
    if (!is_blank_row(cells)) layout.names = HAG_TRY(column_names(cells));
  }
  return layout;
}

Result<std::string> format_csv_rows(const Value::List& rows, CsvLayout& layout) {
  std::string text;
  Cells& names = layout.names;
  if (names.empty()) {
    names = field_names_of(rows);
    if (!names.empty()) text = format_row(Value::List(names.begin(), names.end()), layout);
  }
  HAG_TRY(check_cell_count(rows.size() * names.size()));
  std::map<std::string_view, size_t> columns;
  for (size_t at = 0; at < names.size(); ++at) columns.emplace(names[at], at);
  for (const Value& row : rows) {
    Value::List cells(names.size());
    for (const auto& [name, value] : row.as_object()) {
      // Names that were read have lost the spaces around them.
      const auto column = columns.find(columns.contains(name) ? name : trimmed(name));
      if (column == columns.end()) {
        return failure(fmt::format("it has no column `{}`", name),
                       {fmt::format("its columns are: {}", fmt::join(names, ", ")),
                        "the first row names them, so give that row every field, if only as null"});
      }
      cells[column->second] = value;
    }
    text += format_row(cells, layout);
    HAG_TRY(check_text_size(text.size()));
  }
  return text;
}

}  // namespace hag::stdlib
