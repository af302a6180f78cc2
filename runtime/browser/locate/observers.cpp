#include "runtime/browser/locate/observers.hpp"

#include "runtime/browser/locate/search.hpp"

namespace hag::browser {

Result<Value> observe_top(Context& context, std::string_view observer, const Value& argument,
                          const Deadline& deadline) {
  return HAG_TRY(call_top(context, "observe", {{"observer", observer}, {"argument", argument}}, deadline))
      .value;
}

Result<Value> observe_inside(Context& context, const Locator& frame, std::string_view observer,
                             const Value& argument, const Deadline& deadline) {
  Search search(context, frame, "the step", deadline);
  Value observed;
  HAG_TRY(search.retry([&]() -> Result<void> {
    const Local inside = HAG_TRY(search.frames()).front();
    observed = HAG_TRY(search.call(inside, "observe", {{"observer", observer}, {"argument", argument}}));
    return {};
  }));
  return observed;
}

}  // namespace hag::browser
