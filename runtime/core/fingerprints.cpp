#include "runtime/core/fingerprints.hpp"

#include <algorithm>

#include "runtime/core/spellings.hpp"

namespace hag {

Value rewrite_fingerprint(const Value& fingerprint, const TextRewrite& rewrite) {
  if (fingerprint.is(Value::Type::text)) {
    const std::optional<std::string> text = rewrite(fingerprint.as_text());
    return text ? Value(*text) : Value();
  }
  if (fingerprint.is(Value::Type::list)) {
    Value::List items;
    for (const Value& item : fingerprint.as_list()) items.push_back(rewrite_fingerprint(item, rewrite));
    std::erase(items, Value());
    return items;
  }
  if (!fingerprint.is(Value::Type::object)) return fingerprint;
  Value::Object fields;
  for (const auto& [name, field] : fingerprint.as_object()) {
    Value kept = name == "role" ? field : rewrite_fingerprint(field, rewrite);
    if (!kept.is_null()) fields.emplace_back(name, std::move(kept));
  }
  return fields;
}

Value fill_fingerprint(const Value& stored, const Value::Object& variables) {
  return rewrite_fingerprint(stored, [&](const std::string& text) -> std::optional<std::string> {
    std::string filled;
    size_t done = 0;
    for (size_t at = text.find("${"); at != std::string::npos; at = text.find("${", done)) {
      const size_t end = text.find('}', at);
      if (end == std::string::npos) break;
      const std::string name = text.substr(at + 2, end - at - 2);
      const auto variable = std::ranges::find(variables, name, &std::pair<std::string, Value>::first);
      if (!name.empty() && variable == variables.end()) return std::nullopt;
      filled += text.substr(done, at - done) + (name.empty() ? "${" : spelling_of(variable->second));
      done = end + 1;
    }
    return filled + text.substr(done);
  });
}

}  // namespace hag
