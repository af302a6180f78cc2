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

// In one pass, so that no replacement is replaced. Of texts that start at one place, the longest is taken.
Result<std::string> with_replaced(const std::string& body, const Patch& patch) {
  struct Match {
    size_t at;
    std::string_view old;
    std::string_view fresh;
  };
  std::vector<Match> next;
  for (const auto& [old, fresh] : patch.replacements) {
    next.push_back({body.find(old), old, fresh});
    if (next.back().at == std::string::npos) return failure("does not have the text " + quote(old));
  }
  const auto precedes = [](const Match& one, const Match& other) {
    return one.at != other.at ? one.at < other.at : one.old.size() > other.old.size();
  };
  std::string changed;
  size_t from = 0;
  while (!next.empty()) {
    const Match first = std::ranges::min(next, precedes);
    changed.append(body, from, first.at - from).append(first.fresh);
    HAG_TRY(check_text_size(changed.size()));
    from = first.at + first.old.size();
    for (Match& match : next) {
      if (match.at < from) match.at = body.find(match.old, from);
    }
    std::erase_if(next, [](const Match& match) { return match.at == std::string::npos; });
  }
  return changed.append(body, from);
}

}  // namespace

Result<std::string> patched_body(const Patch& patch, std::string body) {
  body = HAG_TRY(with_replaced(body, patch));
  if (!patch.json) return body;
  const Result<Value> whole = parse_value(body);
  if (!whole || !whole->is(Value::Type::object)) return failure("is not a JSON object");
  return dump_value(merged_deeply(*whole, *patch.json));
}

}  // namespace hag::protocol
