#include "interpreter/author/secret_reads.hpp"

#include <algorithm>

namespace hag::interpreter {

bool matches_in_part(const Locator& locator) {
  const Locator::Node& node = locator.node();
  const auto* text = node.text ? std::get_if<std::string>(&*node.text) : nullptr;
  const bool is_loose_selector =
      node.kind == Locator::Kind::css && text != nullptr && includes(*text, Pattern{R"([*^$|~]\s*=|\\)"});
  return (node.text && text == nullptr) || is_loose_selector || node.kind == Locator::Kind::xpath ||
         node.kind == Locator::Kind::containing || node.kind == Locator::Kind::not_containing ||
         std::ranges::any_of(node.parts, matches_in_part);
}

Result<Value> read_warily(Page& page, const Query& query, const std::set<std::string>& secret_fields) {
  Value value = HAG_TRY(page.read(query));
  if (secret_fields.empty() || !query.target || !value.is(Value::Type::text)) return value;
  const Value matches = HAG_TRY(page.read({.kind = Query::Kind::all, .target = query.target}));
  const auto holds_one = [&](const Value& match) {
    return secret_fields.contains(match.as_locator().node().name);
  };
  // Markup has the attributes of the fields inside it, and a hidden field is among no matches.
  if (query.kind == Query::Kind::html || matches.list_or_empty().empty() ||
      std::ranges::any_of(matches.list_or_empty(), holds_one))
    value.mark_secret();
  return value;
}

}  // namespace hag::interpreter
