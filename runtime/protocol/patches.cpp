#include "runtime/protocol/patches.hpp"

#include <algorithm>
#include <hag/json.hpp>

#include "runtime/core/text.hpp"

namespace hag::protocol {
namespace {

Value merged_deeply(const Value& whole, const Value& changes) {
  if (!whole.is(Value::Type::object) || !changes.is(Value::Type::object)) return changes;
  Value::Object fields = whole.as_object();
  for (const auto& [name, change] : changes.as_object()) {
    const auto field = std::ranges::find(fields, name, &Value::Object::value_type::first);
    if (field == fields.end()) {
      fields.emplace_back(name, change);
    } else {
      field->second = merged_deeply(field->second, change);
    }
  }
  return fields;
}

Result<std::string> with_replaced(const std::string& body, const std::string& old, const std::string& fresh) {
  std::string changed;
  size_t from = 0;
  for (size_t at = body.find(old); at != std::string::npos; at = body.find(old, from)) {
    changed.append(body, from, at - from).append(fresh);
    HAG_TRY(check_text_size(changed.size()));
    from = at + old.size();
  }
  if (from == 0) return failure("does not have the text " + quote(old));
  return changed.append(body, from);
}

}  // namespace

Result<std::string> patched_body(const Patch& patch, std::string body) {
  for (const auto& [old, fresh] : patch.replacements) body = HAG_TRY(with_replaced(body, old, fresh));
  if (!patch.json) return body;
  const Result<Value> whole = parse_value(body);
  if (!whole || !whole->is(Value::Type::object)) return failure("is not a JSON object");
  return dump_value(merged_deeply(*whole, *patch.json));
}

}  // namespace hag::protocol
