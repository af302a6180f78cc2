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

// A text that varies can only be matched whole.
Result<Term> wording(const Thing& given, bool is_exact, bool spans_elements = false) {
  static const RE2 seam(R"((\p{Ll}|\d)(\p{Lu})|(\p{Ll})(\d))");
  Term term = HAG_TRY(term_in(given));
  if (term.is_null() || term.as<ListTerm>() != nullptr) return failure("it lacks its text");
  const std::optional<std::string> text = scalar_text(given.value());
  if (!text) return term;
  std::string source = collapsed(*text).empty() ? "" : pattern_for(*text).source;
  // Playwright puts no space between the texts of two cells, and hag does.
  if (spans_elements) RE2::GlobalReplace(&source, seam, R"(\1\3 ?\2\4)");
  if (is_exact) return literal(Pattern{"^" + source + "$"});
  return literal(Pattern{source.empty() ? "^" : source, "i"});
}

LocatorTerm locator_in(const Thing& thing) {
  return *thing.term.as<LocatorTerm>();
}

Thing inside_of(const Thing& owner, LocatorTerm locator, bool counts_hidden = true) {
  Thing made = owner;
  made.kind = Thing::Kind::locator;
  made.term = {owner.kind == Thing::Kind::locator ? inside(std::move(locator), locator_in(owner))
                                                  : std::move(locator)};
  made.counts_hidden = counts_hidden;
  ++made.size;
  return made;
}

Thing refined(Thing owner, LocatorTerm refinement) {
  refinement.parts.insert(refinement.parts.begin(), locator_in(owner));
  owner.term = {std::move(refinement)};
  ++owner.size;
  return owner;
}

// If the first or last match were hidden, a step on it would have failed in Playwright.
Result<Thing> ranked(Thing owner, double index) {
  if (index < -1 || index != std::trunc(index) || owner.size > largest_thing)
    return failure("its rank is not a whole number from 0");
  if ((index <= 0 && !owner.ranks_hidden) || !owner.counts_hidden)
    return refined(std::move(owner),
                   {.kind = By::nth, .index = index < 0 ? -1 : static_cast<int>(index) + 1});
  const Term all = matches_of(owner);
  const Term rank = literal(std::max(index, 0.0));
  owner.premises.push_back(operation({CallTerm{"len", {all}}}, ">", rank));
  owner.term = {
      located(By::element, operation(index < 0 ? Term{CallTerm{"reverse", {all}}} : all, "[]", rank))};
  owner.size *= 2;
  return owner;
}

// One part of a selector, between its `>>`s.
Result<Thing> selected(const Thing& owner, const std::string& selector) {
  static const RE2 engine(R"((?s)([\w:-]+)\s*=\s*(.*))");
  static const RE2 quoted(R"re((?s)"([^"\\]*)"|'([^'\\]*)')re");
  static const RE2 has_text(R"re(([^,]*):has-text\((?:"([^"\\]*)"|'([^'\\]*)')\))re");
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
    const bool is_exact = RE2::FullMatch(body, quoted, &doubled, &single);
    return inside_of(owner,
                     located(By::text, HAG_TRY(wording(data_of(literal(is_exact ? doubled + single : body)),
                                                       is_exact, true))));
  }
  if (name == "nth" && owner.kind == Thing::Kind::locator)
    return ranked(owner, plain_number(body).value_or(-2));
  if (name == "id" || name == "data-testid" || name == "data-test")
    return inside_of(owner, attribute_selector(name, body).locator);
  if (std::string start; name == "css" && RE2::FullMatch(body, has_text, &start, &doubled, &single) &&
                         !start.empty() && !start.ends_with(' ')) {
    const Thing plain =
        HAG_TRY(selected(owner, start.find(":has-text") == std::string::npos ? start : ":visible"));
    return refined(
        plain, located(By::containing, HAG_TRY(wording(data_of(literal(doubled + single)), false, true))));
  }
  if (name != "css" || body.empty() || RE2::PartialMatch(body, own_syntax))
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

Result<Thing> filtered(Thing owner, Arguments& arguments) {
  if (arguments.has_option("hastext"))
    owner =
        refined(owner, located(By::containing, HAG_TRY(wording(arguments.option("hastext"), false, true))));
  if (arguments.has_option("has")) {
    const Thing part = arguments.option("has");
    if (part.kind != Thing::Kind::locator || !part.premises.empty())
      return failure("its option `has` has no equivalent");
    owner = refined(owner, {.kind = By::having, .parts = {locator_in(part)}});
    owner.size += part.size;
  }
  if (arguments.has_option("visible")) {
    if (!arguments.option("visible").value().is_true())
      return failure("its option `visible` has no equivalent");
    owner.counts_hidden = false;
  }
  return owner;
}

Result<Thing> by_role(const Thing& owner, Arguments& arguments) {
  const std::string name = arguments[0].value().text_or_empty();
  if (!grammar::is_aria_role(name)) return failure("its role is not one of ARIA's");
  const bool is_exact = arguments.option("exact").value().is_true();
  LocatorTerm locator{.kind = By::role, .role = name};
  if (arguments.has_option("name"))
    locator.text.push_back(HAG_TRY(wording(arguments.option("name"), is_exact)));
  if (name == "heading" && arguments.has_option("level")) {
    const std::string level = scalar_text(arguments.option("level").value()).value_or("");
    const LocatorTerm headings =
        located(css("h" + level + ":not([aria-level]), [aria-level='" + level + "']"));
    locator = locator.text.empty()
                  ? headings
                  : LocatorTerm{.kind = By::containing, .text = locator.text, .parts = {headings}};
  }
  return inside_of(owner, std::move(locator), false);
}

Result<std::optional<Thing>> found_by(const Thing& owner, const std::string& method, Arguments& arguments) {
  static const std::map<std::string, By> by_text = {{"getbytext", By::text},
                                                    {"getbylabel", By::label},
                                                    {"getbyplaceholder", By::placeholder},
                                                    {"getbyalttext", By::alt}};
  if (method == "getbyrole") return HAG_TRY(by_role(owner, arguments));
  if (method == "getbytestid") return inside_of(owner, located(By::testid, HAG_TRY(arguments.data(0))));
  if (method == "locator" || method == "framelocator")
    return HAG_TRY(filtered(HAG_TRY(by_selector(owner, arguments[0])), arguments));
  if (const auto kind = by_text.find(method); kind != by_text.end()) {
    const bool is_exact = arguments.option("exact").value().is_true();
    return inside_of(
        owner, located(kind->second, HAG_TRY(wording(arguments[0], is_exact, kind->second == By::text))));
  }
  if (const std::string& title = arguments[0].value().text_or_empty();
      method == "getbytitle" && !title.empty()) {
    std::string selector = text_in(attribute_selector("title", title).locator.text[0]);
    if (!arguments.option("exact").value().is_true())
      selector = "[title*" + selector.substr(6, selector.size() - 7) + " i]";
    return inside_of(owner, located(css(selector)));
  }
  if (owner.kind != Thing::Kind::locator) return std::nullopt;
  if (method == "contentframe") return owner;
  if (method == "filter") return HAG_TRY(filtered(owner, arguments));
  if (method == "first" || method == "last") return HAG_TRY(ranked(owner, method == "first" ? 0 : -1));
  if (method == "nth") return HAG_TRY(ranked(owner, arguments[0].value().number_or(-2)));
  return std::nullopt;
}

}  // namespace

Result<std::optional<Thing>> located_by(const Thing& owner, const std::string& method, Arguments& arguments) {
  Arguments again = arguments;
  std::optional<Thing> made = HAG_TRY(found_by(owner, method, arguments));
  if (!made) return made;
  Thing strict = owner.for_reading();
  strict.ranks_hidden = true;
  strict = *HAG_TRY(found_by(strict, method, again));
  if (strict.size > largest_thing) return failure("its locator has too many parts");
  if (strict.premises.size() > made->premises.size())
    made->counted_exactly = std::make_shared<const Thing>(std::move(strict));
  return made;
}

Term matches_of(const Thing& locator) {
  return locator.counts_hidden ? Term{CallTerm{"all_matches", {locator.term}}}
                               : read_of(Query::Kind::all, locator.term);
}

Term as_file_input(Term locator) {
  const std::function<void(LocatorTerm&)> widen = [&](LocatorTerm& part) {
    if (!part.parts.empty()) return widen(part.parts[0]);
    if (part.role != "button" || part.text.empty()) return;
    // The browser gives this name to one that has no label.
    const Value name = constant_of(part.text[0]).value_or(Value());
    if (name.is(Value::Type::pattern) &&
        includes(name.as_pattern().source, Pattern{"^\\^?Choose Files?\\$?$"}))
      part = {.kind = By::either, .parts = {part, located(css("input[type=file]"))}};
  };
  widen(std::get<LocatorTerm>(locator.form));
  return locator;
}

}  // namespace hag::codegen::playwright
