// Short ways for readers to build terms.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "runtime/ir/flow.hpp"

namespace hag::codegen {

inline ir::Term literal(Value value) {
  return {std::move(value)};
}

inline ir::Term variable(std::string name) {
  return {ir::Variable{std::move(name)}};
}

// The term's text if it is constant text, else "".
inline const std::string& text_in(const ir::Term& term) {
  static const Value none;
  return (term.as<Value>() != nullptr ? *term.as<Value>() : none).text_or_empty();
}

inline ir::Term operation(ir::Term left, std::string op, ir::Term right) {
  return {ir::Operation{std::move(op), {std::move(left), std::move(right)}}};
}

// `a != b` rather than `not (a == b)`.
inline ir::Term negated(ir::Term term) {
  auto* inner = std::get_if<ir::Operation>(&term.form);
  if (inner != nullptr && inner->op == "not") return std::move(inner->operands[0]);
  if (inner == nullptr || (inner->op != "==" && inner->op != "!="))
    return {ir::Operation{"not", {std::move(term)}}};
  inner->op = inner->op == "==" ? "!=" : "==";
  return term;
}

inline ir::Term is_present(ir::Term target) {
  return {ir::Operation{"present", {std::move(target)}}};
}

inline ir::Term read_of(Query::Kind kind, ir::Term target) {
  return {ir::Read{kind, {std::move(target)}}};
}

inline ir::Term attribute_of(ir::Term name, ir::Term target) {
  return {ir::Read{Query::Kind::attribute, {std::move(target)}, {std::move(name)}}};
}

inline ir::Term javascript(std::string code, std::vector<ir::Field> bindings = {}) {
  return {ir::Read{Query::Kind::script, {}, {literal(std::move(code))}, {std::move(bindings)}}};
}

// It changes with each navigation, even to the same address.
inline ir::Term page_identity() {
  return javascript("performance.timeOrigin + location.href");
}

inline ir::LocatorTerm located(Locator::Kind kind, ir::Term text) {
  return {.kind = kind, .text = {std::move(text)}};
}

inline ir::LocatorTerm located(const Locator& locator) {
  return std::get<ir::LocatorTerm>(ir::term_of(locator).form);
}

inline ir::LocatorTerm first_of(ir::LocatorTerm locator) {
  return {.kind = Locator::Kind::nth, .index = 1, .parts = {std::move(locator)}};
}

inline ir::LocatorTerm inside(ir::LocatorTerm locator, ir::LocatorTerm scope) {
  return {.kind = Locator::Kind::inside, .parts = {std::move(locator), std::move(scope)}};
}

inline ir::Act with_option(ir::Act act, std::string name, const Value& value) {
  act.with.fields.push_back({std::move(name), ir::term_of(value)});
  return act;
}

// A time limit that is worth writing: one longer than a step has anyway.
inline std::optional<Duration> long_limit(double milliseconds, double usual = 10'000) {
  return milliseconds > usual ? std::optional(Duration(static_cast<Duration::rep>(milliseconds)))
                              : std::nullopt;
}

}  // namespace hag::codegen
