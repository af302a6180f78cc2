// Secrets in the names of an object's fields, which cannot carry a mark as values do.
#pragma once

#include <algorithm>

#include "runtime/secrets/secrets.hpp"

namespace hag {

inline bool has_secret_name(const Secrets& secrets, const Value& value) {
  const auto has = [&](const Value& part) { return has_secret_name(secrets, part); };
  if (!value.is(Value::Type::object)) return std::ranges::any_of(value.list_or_empty(), has);
  return std::ranges::any_of(value.as_object(), [&](const auto& field) {
    return mask_distinctive(secrets, field.first) != field.first || has(field.second);
  });
}

}  // namespace hag
