#include "runtime/browser/locate/read_ahead.hpp"

#include <algorithm>
#include <span>

#include "runtime/browser/locate/reads.hpp"
#include "runtime/browser/locate/search.hpp"
#include "runtime/core/locators.hpp"

namespace hag::browser {
namespace {

// A caller that has been away for longer was waiting for something.
constexpr Duration longest_absence(100);
// One that reads the same things more often than this is polling.
constexpr size_t most_repeats = 64;
constexpr size_t most_columns = 64;

// A loop may stop or act at any item, so the work done ahead is in proportion to the reads made so far.
constexpr size_t growth = 16;
constexpr size_t most_items_for_each_use = 256;
constexpr Duration time_for_each_use(2);
constexpr Duration longest_fetch(500);

std::string item_key(const std::string& reference, const std::string& signature) {
  return reference + ' ' + signature;
}

std::string item_key(const Locator& item) {
  const Locator::Node& node = item.node();
  const auto* signature = node.text ? std::get_if<std::string>(&*node.text) : nullptr;
  return item_key(node.name, signature != nullptr ? *signature : "");
}

// Whether they are equal but for their elements.
bool has_same_shape(const Locator& one, const Locator& other) {
  const Locator::Node& a = one.node();
  const Locator::Node& b = other.node();
  if (a.kind != b.kind) return false;
  return a.kind == Locator::Kind::element || (a.text == b.text && a.index == b.index && a.name == b.name &&
                                              std::ranges::equal(a.parts, b.parts, has_same_shape));
}

bool is_same_read(const Query& one, const Query& other) {
  if (one.kind != other.kind || one.if_missing != other.if_missing || one.moment != other.moment ||
      one.keeps_lines != other.keeps_lines || one.argument != other.argument)
    return false;
  return one.target && other.target ? has_same_shape(*one.target, *other.target) : one.target == other.target;
}

}  // namespace

const Locator* sole_item_of(const Locator& locator) {
  using enum Locator::Kind;
  const Locator::Node& node = locator.node();
  if (node.kind == element) return &locator;
  if (node.parts.empty()) return nullptr;
  const size_t scope = node.kind == inside ? 1 : 0;
  const Locator* item = sole_item_of(node.parts[scope]);
  if (item == nullptr || node.parts.size() == 1) return item;
  if (node.kind != either) return has_part(node.parts[1 - scope], element) ? nullptr : item;
  const Locator* other = sole_item_of(node.parts[1]);
  return other != nullptr && *other == *item ? item : nullptr;
}

const Value* ReadAhead::Column::answer_for(size_t item) const {
  const Value::List& all = answers.list_or_empty();
  return item >= first && item - first < all.size() ? &all[item - first] : nullptr;
}

void ReadAhead::Column::restart_at(size_t item, Value fetched) {
  first = latest = item;
  answers = std::move(fetched);
  uses = 0;
}

void ReadAhead::add(const Locator& item) {
  add(series_.front(), item_key(item));
}

void ReadAhead::add(Series& series, std::string item) {
  if (positions_.try_emplace(item, Position{&series, series.items.size()}).second)
    series.items.emplace_back(std::move(item));
}

// The matches in all items make one series, so that an inner loop is read ahead across the outer one.
void ReadAhead::add_matches(Column& column, const Value& found) {
  for (const Value& match : found.list_or_empty()) {
    if (column.matches == nullptr) column.matches = &series_.emplace_back();
    add(*column.matches, match.is(Value::Type::locator)
                             ? item_key(match.as_locator())
                             : item_key(match.as_list()[0].as_text(), match.as_list()[1].as_text()));
  }
}

ReadAhead::Stamp ReadAhead::stamp_of(Context& context) {
  Stamp stamp{context.disturbances, context.calls, context.tab().value_or(nullptr).get()};
  if (stamp.tab == nullptr) return stamp;
  context.driver().locked([&] {
    const auto top = stamp.tab->frames.find(stamp.tab->id);
    if (top == stamp.tab->frames.end()) return;
    stamp.documents = stamp.tab->documents;
    stamp.moves = top->second.moves;
    stamp.is_ready = top->second.is_ready() && !stamp.tab->is_crashed;
  });
  return stamp;
}

void ReadAhead::forget() {
  for (Series* series : std::exchange(in_use_, {})) {
    for (Column& column : series->columns) column.restart_at(0);
  }
  about_page_.clear();
  repeats_ = 0;
}

Result<Value> ReadAhead::answer(Context& context, const Query& query) {
  const auto now = std::chrono::steady_clock::now();
  const Stamp stamp = stamp_of(context);
  if (stamp != stamp_ || now - answered_at_ > longest_absence || ++repeats_ > most_repeats) forget();
  Result<Value> value = find_answer(context, query);
  // Its own calls change nothing. Whatever else has happened meanwhile, the next read finds.
  stamp_ = stamp;
  stamp_.calls = context.calls;
  answered_at_ = context.calls == stamp.calls ? now : std::chrono::steady_clock::now();
  return value;
}

Result<Value> ReadAhead::find_answer(Context& context, const Query& query) {
  const bool may_disturb = query.kind == Query::Kind::script || query.moment == Query::Moment::once_idle;
  if (may_disturb) ++context.disturbances;
  if (may_disturb || query.kind == Query::Kind::dialog) return browser::answer(context, query);
  if (!query.target || !has_part(*query.target, Locator::Kind::element))
    return answer_about_page(context, query);
  const Locator* item = sole_item_of(*query.target);
  const auto known = item != nullptr ? positions_.find(item_key(*item)) : positions_.end();
  if (known == positions_.end()) return browser::answer(context, query);
  return answer_about_item(context, query, *item, known->second);
}

Result<Value> ReadAhead::answer_about_page(Context& context, const Query& query) {
  const auto is_it = [&](const auto& known) { return is_same_read(known.first, query); };
  if (const auto known = std::ranges::find_if(about_page_, is_it); known != about_page_.end())
    return known->second;
  Value value = HAG_TRY(browser::answer(context, query));
  if (about_page_.size() == most_columns) about_page_.clear();
  about_page_.emplace_back(query, value);
  return value;
}

ReadAhead::Column& ReadAhead::column_for(Series& series, const Query& query) {
  std::vector<Column>& columns = series.columns;
  const auto is_it = [&](const Column& column) { return is_same_read(column.shape, query); };
  if (const auto known = std::ranges::find_if(columns, is_it); known != columns.end()) return *known;
  if (columns.size() < most_columns) return columns.emplace_back(Column{query});
  // A selector that is made anew for each item must not crowd out those that repeat.
  return *std::ranges::min_element(columns, {}, &Column::latest) = Column{query};
}

Result<Value> ReadAhead::answer_about_item(Context& context, const Query& query, const Locator& item,
                                           Position at) {
  in_use_.insert(at.series);
  Column& column = column_for(*at.series, query);
  if (column.answer_for(at.item) == nullptr) {
    if (column.uses == 0 || at.item < column.latest) {
      column.restart_at(at.item);
    } else if (at.item > column.latest) {
      const size_t count =
          std::min(growth * (at.item - column.first + 1), most_items_for_each_use * column.uses);
      HAG_TRY(fetch(context, query, item, at, count));
    }
  }
  if (column.uses == 0 || at.item > column.latest) {
    ++column.uses;
    column.latest = at.item;
    repeats_ = 0;
  }
  if (const Value* known = column.answer_for(at.item); known != nullptr && !is_declined(*known)) {
    context.last_read = frame_;
    return value_of_answer(context, query, *known);
  }
  Value value = HAG_TRY(browser::answer(context, query));
  add_matches(column, value);
  return value;
}

// Takes the columns that the loop is using along with the one that it needs now.
Result<void> ReadAhead::fetch(Context& context, const Query& query, const Locator& item, Position at,
                              size_t count) {
  std::vector<Column*> columns;
  std::vector<const Query*> reads;
  size_t uses = 0;
  for (Column& column : at.series->columns) {
    const bool is_in_use = column.uses > 1 || (column.uses == 1 && column.latest + 1 >= at.item);
    if (column.answer_for(at.item) != nullptr || !(is_in_use || is_same_read(column.shape, query))) continue;
    columns.push_back(&column);
    reads.push_back(&column.shape);
    uses += column.uses;
  }
  const auto rest = std::span(at.series->items).subspan(at.item);
  const auto items = rest.first(std::min(count, rest.size()));
  const Duration allowed = std::min(time_for_each_use * static_cast<Duration::rep>(uses), longest_fetch);
  const Found found = HAG_TRY(read_items(context, item, {items.begin(), items.end()}, reads, allowed,
                                         context.deadline(query.within)));
  const Value::List& answers = found.value.list_or_empty();
  for (size_t index = 0; index < columns.size(); ++index) {
    Column& column = *columns[index];
    column.restart_at(at.item, index < answers.size() ? answers[index] : Value());
    for (const Value& answer : column.answers.list_or_empty()) add_matches(column, answer);
  }
  frame_ = found.frame;
  about_page_.clear();
  return {};
}

}  // namespace hag::browser
