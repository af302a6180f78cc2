#include <hag/reading_loop.hpp>

#include <algorithm>

#include "runtime/browser/locate/read_ahead.hpp"

namespace hag {

ReadingLoop::ReadingLoop(Page& page, const std::vector<Locator>& items) {
  for (const Locator& item : items) add(page, item);
}

ReadingLoop::ReadingLoop(Page* page, const Value::List& items) {
  for (const Value& item : items) {
    if (page == nullptr || !add(*page, item)) return;
  }
}

// False if there is no element in it.
bool ReadingLoop::add(Page& page, const Value& item) {
  if (item.is(Value::Type::object)) {
    return std::ranges::any_of(item.as_object(), [&](const auto& field) {
      return field.second.is(Value::Type::locator) && add(page, field.second);
    });
  }
  const Locator* element = item.is(Value::Type::locator) ? browser::sole_item_of(item.as_locator()) : nullptr;
  if (element == nullptr) return false;
  if (!ahead_) {
    std::weak_ptr<browser::ReadAhead>& outer = page.context().read_ahead;
    ahead_ = outer.lock();
    if (!ahead_) outer = ahead_ = std::make_shared<browser::ReadAhead>();
  }
  ahead_->add(*element);
  return true;
}

void ReadingLoop::read_afresh(Page& page) {
  ++page.context().disturbances;
}

}  // namespace hag
