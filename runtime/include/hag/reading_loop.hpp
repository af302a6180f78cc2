// Makes a loop over many elements take a few round trips to the browser.
#pragma once

#include <functional>
#include <hag/page.hpp>
#include <memory>
#include <vector>

namespace hag {

namespace browser {
class ReadAhead;
}

// While this lives, a read that is repeated for one item after another is answered for many of them at once.
// The items are those of Page::all, in the order in which they will be read. A step, `js`, a wait or a
// built-in function that acts drops what was read ahead.
class ReadingLoop {
 public:
  ReadingLoop(Page& page, const std::vector<Locator>& items);
  // An item may also be an object with an element in a field. With no page, or other items, it does nothing.
  ReadingLoop(Page* page, const Value::List& items);

  // For a caller that may have changed the page by other means, such as a request of its own to the server.
  static void read_afresh(Page& page);

 private:
  bool add(Page& page, const Value& item);

  std::shared_ptr<browser::ReadAhead> ahead_;  // Shared with the loops around it.
};

// Gives an object.
using ReadRow = std::function<Result<Value>(const Value& item)>;

// `each`: a row for each item of the list that `find_items` gets from Page::all. If `read_row` only reads, it
// starts again whenever the items change under it. Otherwise it fails if a row with a null in it has gone.
Result<Value> read_each(Page& page, const std::function<Result<Value>()>& find_items, const ReadRow& read_row,
                        bool only_reads, std::optional<Duration> within = {});

}  // namespace hag
