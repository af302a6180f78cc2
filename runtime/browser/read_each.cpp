// `each`: the rows of a list as it was at one moment, however the page changes it meanwhile.
#include <hag/reading_loop.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "runtime/browser/context/context.hpp"

namespace hag {
namespace {

// A list that was rebuilt is slow to read, so a long pass looks now and then whether it is still of use.
constexpr Duration before_first_look(400);

bool has_gap(const Value& row) {
  return std::ranges::any_of(row.as_object(), [](const auto& field) { return field.second.is_null(); });
}

const std::string& signature_of(const Value& item) {
  return std::get<std::string>(*item.as_locator().node().text);
}

// Whether each item still shows what it did. A gap may come from the moment when its element was replaced.
Result<bool> are_unchanged(Page& page, const Value::List& items, bool has_gaps) {
  if (items.empty()) return true;
  const Locator& first = items.front().as_locator();
  if (HAG_TRY(page.read({.kind = Query::Kind::count, .target = first, .argument = "untouched"})) == Value(1))
    return true;
  ReadingLoop::read_afresh(page);
  const Value now =
      HAG_TRY(page.read({.kind = Query::Kind::all, .target = first.node().parts.at(0), .argument = "drawn"}));
  std::unordered_multimap<std::string_view, std::string_view> references;
  for (const Value& item : now.list_or_empty())
    references.emplace(signature_of(item), item.as_locator().node().name);
  return std::ranges::all_of(items, [&](const Value& item) {
    const auto [begin, end] = references.equal_range(signature_of(item));
    const bool has_successor = begin != end && !has_gaps && !signature_of(item).ends_with('~');
    return has_successor || std::any_of(begin, end, [&](const auto& one) {
             return one.second == item.as_locator().node().name;
           });
  });
}

// Nothing if the list changed under it.
Result<std::optional<Value::List>> steady_pass(Page& page, const Value::List& items,
                                               const ReadRow& read_row) {
  const auto start = Clock::now();
  Duration next_look = before_first_look;
  Value::List rows;
  bool has_gaps = false;
  const ReadingLoop reading(&page, items);
  for (const Value& item : items) {
    Result<Value> row = read_row(item);
    if (!row && (row.error().kind != ErrorKind::failure || are_unchanged(page, items, true).value_or(true)))
      return tl::unexpected(std::move(row.error()));
    if (!row) return std::nullopt;
    has_gaps = has_gaps || has_gap(*row);
    rows.push_back(std::move(*row));
    if (rows.size() < items.size() && elapsed_since(start) < next_look) continue;
    if (!HAG_TRY(are_unchanged(page, items, has_gaps))) return std::nullopt;
    next_look = elapsed_since(start) * 3;
  }
  return rows;
}

// For fields that act, and may therefore change their row.
Result<Value::List> single_pass(Page& page, const Value::List& items, const ReadRow& read_row) {
  const ReadingLoop reading(&page, items);
  Value::List rows;
  for (const Value& item : items) {
    rows.push_back(HAG_TRY(read_row(item)));
    if (!has_gap(rows.back())) continue;
    if (HAG_TRY(page.read({.kind = Query::Kind::all, .target = item.as_locator(), .argument = "hidden"}))
            .list_or_empty()
            .empty()) {
      return failure(fmt::format("row {} of this list has gone since `each` began", rows.size()),
                     {"its element has left the page, or shows another record"});
    }
  }
  return rows;
}

}  // namespace

Result<Value> read_each(Page& page, const std::function<Result<Value>()>& find_items, const ReadRow& read_row,
                        bool only_reads, std::optional<Duration> within) {
  // Inside another loop over elements, a look after each short list would undo the reading ahead.
  if (!only_reads || !page.context().read_ahead.expired())
    return HAG_TRY(single_pass(page, HAG_TRY(find_items()).list_or_empty(), read_row));
  const Deadline deadline = page.context().deadline(within);
  for (int passes = 0; passes < 3 || !deadline.is_over(); ++passes) {
    const Value items = HAG_TRY(find_items());
    if (std::optional<Value::List> rows = HAG_TRY(steady_pass(page, items.list_or_empty(), read_row)))
      return std::move(*rows);
    ReadingLoop::read_afresh(page);
  }
  return failure("this list kept changing while `each` read it", {"`js` can read it in one go"});
}

}  // namespace hag
