#include "codegen/import/playwright/locators.hpp"

#include <re2/re2.h>

#include <cmath>

#include "codegen/import/fields.hpp"
#include "codegen/import/selectors.hpp"
#include "codegen/import/shorthand.hpp"
#include "grammar/vocabulary.hpp"

namespace hag::codegen::playwright {
namespace {

using namespace ir;
using By = Locator::Kind;

// A name's white space is collapsed before it meets a pattern, and that of other texts is not.
Result<Term> wording(const Thing& given, By kind, bool is_exact, Importer& importer) {
  const Term term = HAG_TRY(term_in(given));
  if (term.is_null() || term.as<ListTerm>() != nullptr) return failure("it lacks its text");
  if (given.value().is(Value::Type::pattern)) return term;
  if (!is_exact) return term.as<Value>() != nullptr ? literal(scalar_text(given.value()).value_or("")) : term;
  using enum Importer::Extent;
  return importer.pattern_of(term, kind == By::text || kind == By::label ? whole_in_markup : whole);
}

LocatorTerm locator_in(const Thing& thing) {
  return *thing.term.as<LocatorTerm>();
}

Thing inside_of(const Thing& owner, LocatorTerm locator) {
  Thing made = owner;
  made.kind = Thing::Kind::locator;
  made.term = {owner.kind == Thing::Kind::locator ? inside(std::move(locator), locator_in(owner))
                                                  : std::move(locator)};
  ++made.size;
  return made;
}

Thing refined(Thing owner, LocatorTerm refinement) {
  refinement.parts.insert(refinement.parts.begin(), locator_in(owner));
  owner.term = {std::move(refinement)};
  ++owner.size;
  return owner;
}

// One part of a selector, between its `>>`s.
Result<Thing> selected(const Thing& owner, const std::string& selector) {
  static const RE2 engine(R"((?s)([\w:-]+)\s*=\s*(.*))");
  static const RE2 quoted(R"re((?s)"([^"\\]*)"|'([^'\\]*)')re");
  static const RE2 has_text(R"re(([^,]*):has-text\((?:"([^"\\]*)"|'([^'\\]*)')\))re");
  static const RE2 own_ending(R"re(([^,]*):(?:visible|text-is\("[^"\\]*"\)))re");
  static const RE2 own_syntax(
      R"(:(has-text|text|text-is|text-matches|visible|nth-match|right-of|left-of|above|below|near|light)\b)");
  std::string name = "css";
  std::string body = selector;
  std::string doubled;
  std::string single;
  if (!RE2::FullMatch(selector, engine, &name, &body) && RE2::FullMatch(selector, quoted)) name = "text";
  if (name == "xpath" || selector.starts_with("//") || selector.starts_with("(//") ||
      selector.starts_with(".."))
    return inside_of(owner, located(xpath(body)));
  if (name == "text" && !body.starts_with('/')) {
    if (!RE2::FullMatch(body, quoted, &doubled, &single)) return inside_of(owner, located(text(body)));
    if (single.find('"') != std::string::npos) return failure("its selector has quotes in its text");
    return inside_of(owner, located(css(":text-is(\"" + collapsed(doubled + single) + "\")")));
  }
  if (name == "nth" && owner.kind == Thing::Kind::locator)
    return ranked(owner, plain_number(body).value_or(-2));
  if (name == "id" || name == "data-testid" || name == "data-test")
    return inside_of(owner, attribute_selector(name, body).locator);
  if (std::string start; name == "css" && RE2::FullMatch(body, has_text, &start, &doubled, &single) &&
                         !start.empty() && !start.ends_with(' ')) {
    if (start.find(":has-text") != std::string::npos) return failure("its selector has two texts");
    return refined(HAG_TRY(selected(owner, start)), located(By::containing, literal(doubled + single)));
  }
  std::string plain = body;
  RE2::FullMatch(body, own_ending, &plain);
  if (name != "css" || body.empty() || RE2::PartialMatch(plain, own_syntax))
    return failure("its selector is of a kind that only Playwright has");
  return inside_of(owner, css_selector(body).locator);
}

Result<Thing> by_selector(Thing owner, const Thing& selector) {
  constexpr size_t most_parts = 30;
  const Term term = HAG_TRY(term_in(selector));
  if (term.as<Interpolation>() != nullptr) {
    const std::string start = text_in(pieces_of(term)[0]);
    if (start.starts_with("//")) return inside_of(owner, located(By::xpath, term));
    if (start.starts_with('#') || start.starts_with('.') || start.starts_with('['))
      return inside_of(owner, located(By::css, term));
  }
  const std::string& whole = text_in(term);
  if (whole.empty()) return failure("its selector is not known until it runs");
  for (size_t at = 0, count = 0; at <= whole.size(); ++count) {
    if (count == most_parts) return failure("its selector has more than 30 parts");
    const size_t end = std::min(whole.find(" >> ", at), whole.size());
    owner = HAG_TRY(selected(owner, whole.substr(at, end - at)));
    at = end + 4;
  }
  return owner;
}

Result<Thing> filtered(Thing owner, Arguments& arguments, Importer& importer) {
  for (const auto& [name, kind] :
       {std::pair("hastext", By::containing), {"hasnottext", By::not_containing}}) {
    if (arguments.has_option(name))
      owner =
          refined(owner, located(kind, HAG_TRY(wording(arguments.option(name), By::text, false, importer))));
  }
  for (const auto& [name, kind] : {std::pair("has", By::having), {"hasnot", By::not_having}}) {
    if (!arguments.has_option(name)) continue;
    const Thing part = arguments.option(name);
    if (part.kind != Thing::Kind::locator) return failure("what it should have is not a locator");
    owner = refined(owner, {.kind = kind, .parts = {locator_in(part)}});
    owner.size += part.size;
  }
  if (arguments.has_option("visible")) {
    if (!arguments.option("visible").value().is_true())
      return failure("its option `visible` has no equivalent");
    owner = inside_of(owner, located(css(":scope:visible")));
  }
  return owner;
}

Result<LocatorTerm> in_states(LocatorTerm locator, Arguments& arguments) {
  if (arguments.has_option("level")) {
    const std::string level = scalar_text(arguments.option("level").value()).value_or("");
    if (!includes(level, Pattern{"^[1-9]$"})) return failure("its level is not a number from 1 to 9");
    locator = {.kind = By::being, .role = "level " + level, .parts = {locator}};
  }
  for (const std::string state : {"checked", "disabled", "expanded", "pressed", "selected"}) {
    if (!arguments.has_option(state)) continue;
    const Value wanted = arguments.option(state).value();
    if (!wanted.is(Value::Type::boolean)) return failure("its option `" + state + "` is not true or false");
    locator = {.kind = wanted.is_true() ? By::being : By::not_being, .role = state, .parts = {locator}};
  }
  return locator;
}

Result<Thing> by_role(const Thing& owner, Arguments& arguments, Importer& importer) {
  const std::string name = arguments[0].value().text_or_empty();
  if (!grammar::is_aria_role(name)) return failure("its role is not one of ARIA's");
  const bool is_exact = arguments.option("exact").value().is_true();
  LocatorTerm locator{.kind = By::role, .role = name};
  if (arguments.has_option("name"))
    locator.text.push_back(HAG_TRY(wording(arguments.option("name"), By::role, is_exact, importer)));
  return inside_of(owner, HAG_TRY(in_states(std::move(locator), arguments)));
}

}  // namespace

Result<Thing> ranked(Thing owner, double index) {
  if (index < -1 || index != std::trunc(index) || index > 1e6)
    return failure("its rank is not a whole number from 0");
  return refined(std::move(owner), {.kind = By::nth, .index = index < 0 ? -1 : static_cast<int>(index) + 1});
}

Term target_of(const Thing& locator) {
  return {LocatorTerm{.kind = By::playwright, .parts = {locator_in(locator)}}};
}

Result<std::optional<Thing>> located_by(const Thing& owner, const std::string& method, Arguments& arguments,
                                        Importer& importer) {
  static const std::map<std::string, By> by_text = {{"getbytext", By::text},
                                                    {"getbylabel", By::label},
                                                    {"getbyplaceholder", By::placeholder},
                                                    {"getbyalttext", By::alt},
                                                    {"getbytitle", By::title}};
  if (method == "getbyrole") return HAG_TRY(by_role(owner, arguments, importer));
  if (method == "getbytestid") return inside_of(owner, located(By::testid, HAG_TRY(arguments.data(0))));
  if (method == "locator" || method == "framelocator")
    return HAG_TRY(filtered(HAG_TRY(by_selector(owner, arguments[0])), arguments, importer));
  if (const auto kind = by_text.find(method); kind != by_text.end()) {
    const bool is_exact = arguments.option("exact").value().is_true();
    return inside_of(owner,
                     located(kind->second, HAG_TRY(wording(arguments[0], kind->second, is_exact, importer))));
  }
  if (owner.kind != Thing::Kind::locator) return std::nullopt;
  if (method == "contentframe") return owner;
  if (method == "filter") return HAG_TRY(filtered(owner, arguments, importer));
  if (method == "first" || method == "last") return HAG_TRY(ranked(owner, method == "first" ? 0 : -1));
  if (method == "nth") return HAG_TRY(ranked(owner, arguments[0].value().number_or(-2)));
  return std::nullopt;
}

}  // namespace hag::codegen::playwright
