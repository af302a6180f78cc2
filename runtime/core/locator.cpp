#include <fmt/format.h>

#include <hag/locator.hpp>
#include <hag/value.hpp>

#include "runtime/core/locators.hpp"

namespace hag {
namespace {

using Kind = Locator::Kind;

Locator leaf(Kind kind, Text text) {
  return Locator({.kind = kind, .text = std::move(text)});
}

std::string text_source(const Text& text) {
  return std::visit([](const auto& either) { return to_string(Value(either)); }, text);
}

// How loosely a locator's outermost operator binds.
int looseness(const Locator& locator) {
  const Locator::Node& node = locator.node();
  if (node.kind == Kind::element && !node.parts.empty()) return looseness(node.parts[0]);
  if (node.kind == Kind::having || node.kind == Kind::not_having) return 1;
  return node.kind == Kind::either ? 3 : node.kind == Kind::inside ? 2 : 0;
}

std::string operand_source(const Locator& locator, int loosest) {
  return looseness(locator) > loosest ? "(" + to_string(locator) + ")" : to_string(locator);
}

}  // namespace

Locator::Locator(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}

Locator Locator::containing(Text text) const {
  return Locator({.kind = Kind::containing, .text = std::move(text), .parts = {*this}});
}

Locator Locator::having(Locator part) const {
  return Locator({.kind = Kind::having, .parts = {*this, std::move(part)}});
}

Locator Locator::being(std::string state) const {
  return Locator({.kind = Kind::being, .name = std::move(state), .parts = {*this}});
}

Locator Locator::not_containing(Text text) const {
  return Locator({.kind = Kind::not_containing, .text = std::move(text), .parts = {*this}});
}

Locator Locator::not_having(Locator part) const {
  return Locator({.kind = Kind::not_having, .parts = {*this, std::move(part)}});
}

Locator Locator::not_being(std::string state) const {
  return Locator({.kind = Kind::not_being, .name = std::move(state), .parts = {*this}});
}

Locator Locator::nth(int index) const {
  return Locator({.kind = Kind::nth, .index = index, .parts = {*this}});
}

Locator Locator::in(Locator scope) const {
  return Locator({.kind = Kind::inside, .parts = {*this, std::move(scope)}});
}

Locator Locator::operator|(Locator fallback) const {
  return Locator({.kind = Kind::either, .parts = {*this, std::move(fallback)}});
}

bool Locator::operator==(const Locator& other) const {
  return node_ == other.node_ || *node_ == *other.node_;
}

Locator css(std::string selector) {
  return leaf(Kind::css, std::move(selector));
}

Locator xpath(std::string path) {
  return leaf(Kind::xpath, std::move(path));
}

Locator text(Text text) {
  return leaf(Kind::text, std::move(text));
}

Locator label(Text text) {
  return leaf(Kind::label, std::move(text));
}

Locator placeholder(Text text) {
  return leaf(Kind::placeholder, std::move(text));
}

Locator alt(Text text) {
  return leaf(Kind::alt, std::move(text));
}

Locator title(Text text) {
  return leaf(Kind::title, std::move(text));
}

Locator testid(Text id) {
  return leaf(Kind::testid, std::move(id));
}

Locator column(Text heading) {
  return leaf(Kind::column, std::move(heading));
}

Locator role(std::string role, std::optional<Text> name) {
  return Locator({.kind = Kind::role, .name = std::move(role), .text = std::move(name)});
}

Locator playwright(Locator locator) {
  if (locator.node().kind == Kind::playwright) return locator;
  return Locator({.kind = Kind::playwright, .parts = {std::move(locator)}});
}

std::string to_string(const Locator& locator) {
  const Locator::Node& node = locator.node();
  switch (node.kind) {
    case Kind::role:
      return node.text ? fmt::format("{} {}", node.name, text_source(*node.text)) : "role " + node.name;
    case Kind::containing:
    case Kind::not_containing:
    case Kind::being:
    case Kind::not_being:
      return fmt::format("{} {} {}", operand_source(node.parts[0], 0), name_of(node.kind),
                         node.text ? text_source(*node.text) : node.name);
    case Kind::nth:
      return operand_source(node.parts[0], 0) + (node.index == 1    ? " first"
                                                 : node.index == -1 ? " last"
                                                                    : fmt::format(" nth {}", node.index));
    case Kind::inside:
      return operand_source(node.parts[0], 1) + " in " + operand_source(node.parts[1], 2);
    case Kind::having:
    case Kind::not_having:
      return fmt::format("{} {} {}", operand_source(node.parts[0], 1), name_of(node.kind),
                         operand_source(node.parts[1], 0));
    case Kind::column:
      return std::holds_alternative<Pattern>(*node.text) ? "column (" + text_source(*node.text) + ")"
                                                         : "column " + text_source(*node.text);
    case Kind::either:
      return to_string(node.parts[0]) + " | " + to_string(node.parts[1]);
    case Kind::playwright:
      return "playwright(" + to_string(node.parts[0]) + ")";
    case Kind::element:
      if (node.parts.empty()) return "@" + node.name;
      return to_string(node.index > 0 ? node.parts[0].nth(node.index) : node.parts[0]);
    default:
      return fmt::format("{} {}", name_of(node.kind), text_source(*node.text));
  }
}

}  // namespace hag
