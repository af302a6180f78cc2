// Fingerprints with ${name} for the values of variables and secrets. "${}" stands for a "${" of the page's.
#include <algorithm>
#include <functional>

#include "runtime/agent/compile/wording.hpp"
#include "runtime/ir/fingerprints.hpp"
#include "runtime/ir/term.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::ir {
namespace {

using Rewrite = std::function<std::optional<std::string>(const std::string&)>;

// Leaves out each text that `rewrite` gives nothing for.
Value with_texts(const Value& value, const Rewrite& rewrite) {
  if (value.is(Value::Type::text)) {
    const std::optional<std::string> text = rewrite(value.as_text());
    return text ? Value(*text) : Value();
  }
  if (value.is(Value::Type::list)) {
    Value::List items;
    for (const Value& item : value.as_list()) items.push_back(with_texts(item, rewrite));
    std::erase(items, Value());
    return items;
  }
  if (!value.is(Value::Type::object)) return value;
  Value::Object fields;
  for (const auto& [name, field] : value.as_object()) {
    Value kept = name == "role" ? field : with_texts(field, rewrite);
    if (!kept.is_null()) fields.emplace_back(name, std::move(kept));
  }
  return fields;
}

std::string with_openings_escaped(std::string text) {
  for (size_t at = text.find("${"); at != std::string::npos; at = text.find("${", at + 3))
    text.insert(at + 2, "}");
  return text;
}

}  // namespace

Value blank_fingerprint(const Value& seen, const Value::Object& variables, const Secrets& secrets) {
  std::vector<Known> known;
  known.reserve(variables.size());
  for (const auto& [name, value] : variables) known.push_back({name, conceal_value(secrets, value)});
  for (const std::string& name : secret_names(secrets)) known.push_back({name, stand_in(name), true});

  return with_texts(seen, [&](const std::string& shown) -> std::optional<std::string> {
    const std::string text = conceal(secrets, shown);
    if (text != shown && text.find("***") != std::string::npos) return std::nullopt;
    const Term term = term_of(text, known);
    if (const auto* whole = std::get_if<Variable>(&term.form)) return "${" + whole->name + "}";
    const auto* joined = std::get_if<Interpolation>(&term.form);
    if (joined == nullptr) return with_openings_escaped(text);
    std::string blanked;
    for (const auto& piece : joined->pieces) {
      const auto* variable = std::get_if<Variable>(&piece);
      blanked += variable != nullptr ? "${" + variable->name + "}"
                                     : with_openings_escaped(std::get<std::string>(piece));
    }
    return blanked;
  });
}

Value fill_fingerprint(const Value& stored, const Value::Object& variables) {
  return with_texts(stored, [&](const std::string& text) -> std::optional<std::string> {
    std::string filled;
    size_t done = 0;
    for (size_t at = text.find("${"); at != std::string::npos; at = text.find("${", done)) {
      const size_t end = text.find('}', at);
      if (end == std::string::npos) break;
      const std::string name = text.substr(at + 2, end - at - 2);
      const auto variable = std::ranges::find(variables, name, &std::pair<std::string, Value>::first);
      if (!name.empty() && variable == variables.end()) return std::nullopt;
      filled += text.substr(done, at - done) + (name.empty() ? "${" : agent::spelling_of(variable->second));
      done = end + 1;
    }
    return filled + text.substr(done);
  });
}

}  // namespace hag::ir
