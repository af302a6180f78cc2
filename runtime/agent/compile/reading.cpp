#include "runtime/agent/compile/reading.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <map>

#include "runtime/core/locators.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/core/text.hpp"

namespace hag::agent {
namespace {

Locator inside(const Locator& locator, const Locator& scope) {
  const Locator::Node& node = locator.node();
  if (node.kind == Locator::Kind::inside) return node.parts[0].in(inside(node.parts[1], scope));
  return locator.in(scope);
}

Result<Value> captured(const std::string& text, const std::string& source) {
  const RE2 pattern(source, RE2::Quiet);
  std::string group;
  if (RE2::PartialMatch(text, pattern, &group)) return group;
  return failure(fmt::format("the first group of /{}/ finds nothing in {}", source, quote(text)));
}

Result<Value> transformed(const Reading& reading, std::string text) {
  switch (reading.kind) {
    case Reading::Kind::number:
      if (const std::optional<double> number = number_in(text)) return *number;
      return failure(quote(text) + " is not one number");
    case Reading::Kind::capture:
      return captured(text, reading.argument);
    case Reading::Kind::lower:
      return lower_ascii(text);
    case Reading::Kind::joined:
      RE2::GlobalReplace(&text, " ", reading.argument);
      return text;
    case Reading::Kind::matches:
      return includes(text, Pattern{reading.argument});
    default:
      return text == reading.argument;
  }
}

struct Reader {
  Page& page;
  const Deadline& deadline;
  std::optional<Locator> item;
  bool is_in_each = false;

  Result<Value> read(Query::Kind kind, const Reading& reading) const {
    if (deadline.is_cancelled()) return interrupted();
    if (deadline.is_over()) return failure("there was no time left to read the page");
    return page.read({.kind = kind,
                      .target = !reading.target ? item
                                : item          ? inside(*reading.target, *item)
                                                : reading.target,
                      .argument = reading.argument,
                      .if_missing = is_in_each ? Query::IfMissing::give_null : Query::IfMissing::fail,
                      .within = std::min(deadline.remaining(), page.options().timeout)});
  }

  Result<Value> rows(const Reading& each) const {
    const Value matches = HAG_TRY(read(Query::Kind::all, each));
    Value::List values;
    for (const Value& match : matches.list_or_empty())
      values.push_back(HAG_TRY(Reader{page, deadline, match.as_locator(), true}(each.parts[0])));
    return values;
  }

  Result<Value> operator()(const Reading& reading) const {
    if (reading.kind == Reading::Kind::read) return read(reading.query, reading);
    if (reading.kind == Reading::Kind::each) return rows(reading);
    if (reading.kind == Reading::Kind::object) {
      Value::Object fields;
      for (const Reading& part : reading.parts) fields.emplace_back(part.field, HAG_TRY((*this)(part)));
      return fields;
    }
    if (reading.kind == Reading::Kind::either) {
      for (const Reading& part : reading.parts) {
        if (HAG_TRY((*this)(part)).is_true()) return true;
      }
      return false;
    }
    const Value part = HAG_TRY((*this)(reading.parts[0]));
    if (part.is_null()) return is_in_each ? Result<Value>(part) : failure("there is no such attribute");
    if (reading.kind == Reading::Kind::negation) return !part.is_true();
    return transformed(reading, part.text_or_empty());
  }
};

}  // namespace

Reading read_of(Query::Kind query, std::optional<Locator> target, std::string attribute) {
  return {.query = query, .target = std::move(target), .argument = std::move(attribute)};
}

Reading applied(Reading::Kind kind, Reading part, std::string argument) {
  return {.kind = kind, .argument = std::move(argument), .parts = {std::move(part)}};
}

Reading reading_from_wire(const Value& wire) {
  using enum Query::Kind;
  using enum Reading::Kind;
  static const std::map<std::string, Query::Kind> queries = {
      {"text", text},       {"value", value},     {"attribute", attribute},
      {"count", count},     {"visible", visible}, {"enabled", enabled},
      {"checked", checked}, {"url", url},         {"title", title}};
  static const std::map<std::string, Reading::Kind> kinds = {
      {"number", number},     {"capture", capture}, {"lower", lower},
      {"joined", joined},     {"matches", matches}, {"equals", equals},
      {"negation", negation}, {"object", object},   {"each", each}};

  const std::string& kind = wire["kind"].text_or_empty();
  Reading reading{.argument = wire["argument"].text_or_empty(), .field = wire["field"].text_or_empty()};
  if (queries.contains(kind)) {
    reading.query = queries.at(kind);
  } else {
    reading.kind = kinds.at(kind);
  }
  if (!wire["target"].is_null()) reading.target = locator_from_wire(wire["target"]);
  for (const Value& part : wire["parts"].list_or_empty()) reading.parts.push_back(reading_from_wire(part));
  return reading;
}

Reading in_frame(Reading reading, const Locator& frame) {
  if (reading.target) {
    reading.target = inside(*reading.target, frame);
  } else {
    for (Reading& part : reading.parts) part = in_frame(std::move(part), frame);
  }
  return reading;
}

Result<Value> evaluate(Page& page, const Reading& reading, const std::optional<Locator>& scope,
                       const Deadline& deadline) {
  return Reader{page, deadline, scope}(reading);
}

}  // namespace hag::agent
