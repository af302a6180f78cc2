// Answers the reads of a loop over elements for many of them at once. See docs/internals/driver.md.
#pragma once

#include <chrono>
#include <deque>
#include <hag/query.hpp>
#include <set>
#include <unordered_map>

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

// The element that the locator is or looks inside, if it has no other.
const Locator* sole_item_of(const Locator& locator);

class ReadAhead {
 public:
  // An element that a loop is going to read after those before it.
  void add(const Locator& item);

  // As browser::answer.
  Result<Value> answer(Context& context, const Query& query);

 private:
  struct Series;

  // One read, as it is repeated for each item of a series.
  struct Column {
    Query shape;
    Series* matches = nullptr;  // For `all`: what it has found in one item after another.
    size_t first = 0;           // The item at which the answers, and the count of uses, begin.
    Value answers;
    size_t uses = 0;
    size_t latest = 0;  // The item of the last use.

    const Value* answer_for(size_t item) const;
    void restart_at(size_t item, Value fetched = {});
  };

  // Elements in the order in which they are read.
  struct Series {
    Value::List items;  // Each is a reference and a signature, with a space between.
    std::vector<Column> columns;
  };

  struct Position {
    Series* series;
    size_t item;
  };

  // What has happened to the page. Answers hold for as long as this stays the same.
  struct Stamp {
    size_t disturbances = 0;
    size_t calls = 0;
    const protocol::Tab* tab = nullptr;
    int documents = 0;
    int moves = 0;
    bool is_ready = false;

    bool operator==(const Stamp&) const = default;
  };

  static Stamp stamp_of(Context& context);
  static Column& column_for(Series& series, const Query& query);
  void add(Series& series, std::string item);
  void add_matches(Column& column, const Value& found);
  void forget();
  Result<Value> find_answer(Context& context, const Query& query);
  Result<Value> answer_about_page(Context& context, const Query& query);
  Result<Value> answer_about_item(Context& context, const Query& query, const Locator& item, Position at);
  Result<void> fetch(Context& context, const Query& query, const Locator& item, Position at, size_t count);

  std::deque<Series> series_ = std::deque<Series>(1);  // The first has the items of the loops themselves.
  std::unordered_map<std::string, Position> positions_;
  std::set<Series*> in_use_;                         // Since answers were last dropped.
  std::vector<std::pair<Query, Value>> about_page_;  // Answers that are the same for every item.
  std::optional<FrameRef> frame_;                    // Where the latest answers came from.
  Stamp stamp_;
  std::chrono::steady_clock::time_point answered_at_;
  size_t repeats_ = 0;  // Reads since the loop last moved on.
};

}  // namespace hag::browser
