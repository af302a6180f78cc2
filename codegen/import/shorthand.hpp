// Short ways for readers to build terms.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "runtime/ir/flow.hpp"

namespace hag::codegen {

inline recording::Term literal(Value value) {
  return {std::move(value)};
}

inline recording::Term variable(std::string name) {
  return {recording::Variable{std::move(name)}};
}

// The term's text if it is constant text, else "".
inline const std::string& text_in(const recording::Term& term) {
  static const Value none;
  return (term.as<Value>() != nullptr ? *term.as<Value>() : none).text_or_empty();
}

inline recording::Term operation(recording::Term left, std::string op, recording::Term right) {
  return {recording::Operation{std::move(op), {std::move(left), std::move(right)}}};
}

// `a != b` rather than `not (a == b)`.
inline recording::Term negated(recording::Term term) {
  auto* inner = std::get_if<recording::Operation>(&term.form);
  if (inner != nullptr && inner->op == "not") return std::move(inner->operands[0]);
  if (inner == nullptr || (inner->op != "==" && inner->op != "!="))
    return {recording::Operation{"not", {std::move(term)}}};
  inner->op = inner->op == "==" ? "!=" : "==";
  return term;
}

inline recording::Term is_present(recording::Term target) {
  return {recording::Operation{"present", {std::move(target)}}};
}

inline recording::Term read_of(Query::Kind kind, recording::Term target) {
  return {recording::Read{kind, {std::move(target)}}};
}

inline recording::Term attribute_of(recording::Term name, recording::Term target) {
  return {recording::Read{Query::Kind::attribute, {std::move(target)}, {std::move(name)}}};
}

inline recording::Term javascript(std::string code, std::vector<recording::Field> bindings = {}) {
  return {recording::Read{Query::Kind::script, {}, {literal(std::move(code))}, {std::move(bindings)}}};
}

inline recording::LocatorTerm located(Locator::Kind kind, recording::Term text) {
  return {.kind = kind, .text = {std::move(text)}};
}

inline recording::LocatorTerm located(const Locator& locator) {
  return std::get<recording::LocatorTerm>(recording::term_of(locator).form);
}

inline recording::LocatorTerm first_of(recording::LocatorTerm locator) {
  return {.kind = Locator::Kind::nth, .index = 1, .parts = {std::move(locator)}};
}

inline recording::LocatorTerm inside(recording::LocatorTerm locator, recording::LocatorTerm scope) {
  return {.kind = Locator::Kind::inside, .parts = {std::move(locator), std::move(scope)}};
}

// A time limit that is worth writing: one longer than a step has anyway.
inline std::optional<Duration> long_limit(double milliseconds, double usual = 10'000) {
  return milliseconds > usual ? std::optional(Duration(static_cast<Duration::rep>(milliseconds)))
                              : std::nullopt;
}

}  // namespace hag::codegen
