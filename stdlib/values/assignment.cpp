#include "stdlib/values/assignment.hpp"

#include <fmt/format.h>

#include <cmath>

#include "runtime/core/value_changes.hpp"
#include "stdlib/values/operators.hpp"
#include "stdlib/values/values.hpp"

namespace hag {
namespace {

// It does not read the content, which would make a copy of one that is shared.
Result<void> check_place(const Value& whole, const Value& key) {
  if (whole.is(Value::Type::object) && key.is(Value::Type::text)) return {};
  if (!whole.is(Value::Type::object) && !whole.is(Value::Type::list))
    return usage_error(fmt::format("{} has no fields or items that can be changed", describe_typed(whole)));
  const double place = key.number_or(-1);
  if (whole.is(Value::Type::list) && place >= 0 && place == std::trunc(place) &&
      place < static_cast<double>(stored_size(whole)))
    return {};
  Error error = item_of(whole, key).error();
  if (error.kind == ErrorKind::failure) error.hints.emplace_back("to add an item, use `append`");
  return tl::unexpected(std::move(error));
}

void put_part(Value& whole, const Value& key, Value part) {
  if (whole.is(Value::Type::list)) {
    whole = with_item_at(std::move(whole), static_cast<size_t>(key.as_number()), std::move(part));
    return;
  }
  Value::Object field;
  field.emplace_back(key.as_text(), std::move(part));
  whole = with_fields(std::move(whole), std::move(field));
}

}  // namespace

Result<void> assign_part(Value& whole, std::span<const Value> keys, Value part) {
  const Value& key = keys.front();
  HAG_TRY(check_place(whole, key));
  Result<void> done;
  if (keys.size() > 1) {
    Value inner = HAG_TRY(item_of(whole, key));
    if (whole.is_secret()) inner.mark_secret();
    // With one owner, it is changed where it is.
    put_part(whole, key, nullptr);
    done = assign_part(inner, keys.subspan(1), std::move(part));
    part = std::move(inner);
  }
  put_part(whole, key, std::move(part));
  // The name of a field has no mark of its own, and the place of a change tells its index.
  if (done && key.is_secret()) whole.mark_secret();
  return done;
}

}  // namespace hag
