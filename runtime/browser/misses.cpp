// Tells why a check found no element. Looking for near matches is slow, so it is done once, at the end.
#include <algorithm>

#include "runtime/browser/locate/search.hpp"
#include "runtime/browser/observe.hpp"

namespace hag::browser {

std::optional<Locator> missed_by(const Query& query, const Result<Value>& answer) {
  using enum Query::Kind;
  const bool is_miss = !answer                 ? answer.error().kind == ErrorKind::failure
                       : query.kind == visible ? !answer->is_true()
                       : query.kind == count   ? *answer == Value(0)
                       : query.kind == all     ? answer->list_or_empty().empty()
                                               : query.kind == html && answer->is_null();
  return is_miss ? query.target : std::nullopt;
}

void explain_miss(Page& page, const Locator& target, Error& error) {
  Search search(page.context(), target, "a check", page.context().deadline(Duration::zero()));
  const Result<Found> found = search.run("explainMiss");
  if (!found) return;
  for (const Value& hint : found->value.list_or_empty()) {
    if (hint != Value(error.message) && std::ranges::count(error.hints, hint.as_text()) == 0)
      error.hints.push_back(hint.as_text());
  }
}

}  // namespace hag::browser
