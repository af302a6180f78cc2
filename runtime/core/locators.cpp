#include "runtime/core/locators.hpp"

#include <algorithm>
#include <array>

#include "runtime/core/pattern_syntax.hpp"

namespace hag {
namespace {

constexpr std::array<std::string_view, 21> kind_names = {
    "css",    "xpath",      "text",  "label",          "placeholder", "alt",     "testid",
    "role",   "containing", "nth",   "inside",         "either",      "element", "having",
    "column", "playwright", "title", "not containing", "not having",  "being",   "not being",
};

Value pattern_to_wire(const Pattern& pattern) {
  Value::Object wire = {{"source", pattern.source}, {"flags", pattern.flags}};
  const Result<PatternSources> sources = translate(pattern);
  if (sources && sources->javascript != pattern.source) wire.emplace_back("translated", sources->javascript);
  return wire;
}

}  // namespace

std::string_view name_of(Locator::Kind kind) {
  return kind_names.at(static_cast<size_t>(kind));
}

bool has_part(const Locator& locator, Locator::Kind kind) {
  return locator.node().kind == kind ||
         std::ranges::any_of(locator.node().parts, [&](const Locator& part) { return has_part(part, kind); });
}

bool is_filter(Locator::Kind kind) {
  return kind == Locator::Kind::containing || kind == Locator::Kind::having ||
         kind >= Locator::Kind::not_containing;
}

bool goes_by_lack_or_state(const Locator& locator) {
  return locator.node().kind >= Locator::Kind::not_containing ||
         std::ranges::any_of(locator.node().parts, goes_by_lack_or_state);
}

bool picks_by_rule(const Locator& locator) {
  return has_part(locator, Locator::Kind::having) || has_part(locator, Locator::Kind::column) ||
         goes_by_lack_or_state(locator);
}

Locator referenced(std::string reference) {
  return Locator({.kind = Locator::Kind::element, .name = std::move(reference)});
}

Value to_wire(const Locator& locator) {
  const Locator::Node& node = locator.node();
  Value::Object wire = {{"kind", name_of(node.kind)}};
  if (!node.name.empty()) wire.emplace_back("name", node.name);
  if (node.index != 0) wire.emplace_back("index", node.index);
  if (const auto* pattern = node.text ? std::get_if<Pattern>(&*node.text) : nullptr) {
    wire.emplace_back("text", pattern_to_wire(*pattern));
  } else if (node.text) {
    wire.emplace_back("text", std::get<std::string>(*node.text));
  }
  Value::List parts;
  for (const Locator& part : node.parts) parts.push_back(to_wire(part));
  if (!parts.empty()) wire.emplace_back("parts", std::move(parts));
  return wire;
}

Locator locator_from_wire(const Value& wire) {
  const auto* const kind = std::ranges::find(kind_names, wire["kind"].text_or_empty());
  Locator::Node node{.kind = static_cast<Locator::Kind>(kind - kind_names.begin()),
                     .name = wire["name"].text_or_empty(),
                     .index = static_cast<int>(wire["index"].number_or(0))};
  if (const Value* text = wire.find("text")) {
    node.text = text->is(Value::Type::text)
                    ? Text(text->as_text())
                    : Text(Pattern{(*text)["source"].text_or_empty(), (*text)["flags"].text_or_empty()});
  }
  for (const Value& part : wire["parts"].list_or_empty()) node.parts.push_back(locator_from_wire(part));
  return Locator(std::move(node));
}

}  // namespace hag
