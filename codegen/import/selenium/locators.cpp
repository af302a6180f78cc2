#include "codegen/import/selenium/locators.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <span>

#include "codegen/import/fields.hpp"
#include "codegen/import/shorthand.hpp"

namespace hag::codegen::selenium {
namespace {

using namespace ir;

struct Strategy {
  std::string by;  // Folded; empty if there is no prefix.
  std::string argument;
};

Strategy strategy_of(const std::string& written) {
  static const RE2 prefixed(R"((?s)\s*([A-Za-z]+)\s*=(.*))");
  Strategy strategy;
  if (!RE2::FullMatch(written, prefixed, &strategy.by, &strategy.argument)) return {"", written};
  return {folded(strategy.by), strategy.argument};
}

bool names_link(const Strategy& strategy) {
  return strategy.by == "link" || strategy.by == "linktext" || strategy.by == "partiallinktext";
}

// The IDE's `//button[contains(.,'Save')]` is how a person would name the button.
std::optional<Selector> named_by(const std::string& written) {
  static const RE2 by_text(R"(xpath=//(button|a)\[contains\(\.,'([^'$]{1,60})'\)\])");
  std::string tag;
  std::string name;
  if (!RE2::FullMatch(written, by_text, &tag, &name) || collapsed(name).empty()) return std::nullopt;
  return Selector{first_of(located(role(tag == "a" ? "link" : tag, collapsed(name)))), Grade::plain, tag};
}

// People edit a command's locator, and its alternatives then belong to another element.
bool has_own_targets(const Command& command) {
  const std::string prefix = command.target.substr(0, command.target.find('=') + 1);
  const bool has_one_value = prefix == "id=" || prefix == "name=" || prefix == "linkText=";
  bool is_listed = false;
  for (const auto& [written, strategy] : command.targets) {
    if (written != command.target && has_one_value && written.starts_with(prefix)) return false;
    is_listed = is_listed || written == command.target;
  }
  return is_listed;
}

// A selector's first match is the one that the IDE waits for, where hag's `first` would pass over a hidden
// one.
void count_hidden_matches(Term& target) {
  using enum Locator::Kind;
  const LocatorTerm whole = *target.as<LocatorTerm>();
  const LocatorTerm& own = whole.kind == inside ? whole.parts[0] : whole;
  if (own.kind == nth && (own.parts[0].kind == css || own.parts[0].kind == xpath))
    target = {LocatorTerm{.kind = playwright, .parts = {whole}}};
}

}  // namespace

LocatorTerm Locators::link_with(const std::string& text, Importer::Extent extent) {
  return {.kind = Locator::Kind::containing,
          .text = {importer_.pattern_of(variables_.text(collapsed(text)), extent)},
          .parts = {located(css("a"))}};
}

Result<Selector> Locators::selector(const std::string& written) {
  static const RE2 path(R"(^\s*\(*\.?/)");
  auto [by, argument] = strategy_of(written);
  if (collapsed(argument).empty()) return failure("it has no locator");
  if (by.empty() && argument.starts_with("${") && argument.ends_with('}')) {
    // A whole locator in a variable.
    const std::string stored = variables_.constant(argument.substr(2, argument.size() - 3));
    if (!stored.empty()) return selector(stored);
    return failure("its kind of locator is not known until it runs");
  }
  if (by.empty()) by = RE2::PartialMatch(argument, path) ? "xpath" : "identifier";
  if (by == "link" || by == "linktext") {
    const Term name = importer_.pattern_of(variables_.text(collapsed(argument)), Importer::Extent::whole);
    return Selector{{.kind = Locator::Kind::role, .role = "link", .text = {name}}, Grade::named, "a"};
  }
  if (by == "partiallinktext")
    return Selector{link_with(argument, Importer::Extent::part), Grade::named, "a"};

  Selector found;
  const bool varies = argument.find("${") != std::string::npos;
  if (by == "css" || by == "tagname") {
    found = css_selector(argument);
  } else if (by == "xpath") {
    found = xpath_selector(argument);
  } else if (by == "id" || by == "name") {
    found = attribute_selector(by, argument);
  } else if (by == "classname") {
    found = css_selector("." + argument);
  } else if (by == "identifier") {
    found = css_selector(text_in(attribute_selector("id", argument).locator.text[0]) + ", " +
                         text_in(attribute_selector("name", argument).locator.text[0]));
  } else {
    return failure(fmt::format("the locator `{}=` has no equivalent", by));
  }
  if (varies) found.locator.text[0] = variables_.text(std::string(text_in(found.locator.text[0])));
  return found;
}

Result<Selector> Locators::single(const std::string& written, const Command& command) {
  static const RE2 unique(
      R"(^id=|^css=(#[\w-]+|html|body)$|^(xpath=)?(/html\b|\(.*\)\[\d+\]$|//[\w*]+\[@id=[^\]]*\]$))");
  Selector found = HAG_TRY(selector(written));
  const bool was_checked =
      std::ranges::count(command.targets, std::pair<std::string, std::string>(written, "css:finder")) > 0;
  if (!was_checked && !RE2::PartialMatch(written, unique)) found.locator = first_of(std::move(found.locator));
  return found;
}

Result<Term> Locators::all(const std::string& written) {
  return Term{scoped(HAG_TRY(selector(written)).locator, scope_)};
}

Result<Term> Locators::one(const std::string& written, const Command& command) {
  return Term{scoped(HAG_TRY(single(written, command)).locator, scope_)};
}

Result<Locators::Read> Locators::for_reading(const std::string& written, const Command& command) {
  // A hidden link has no text.
  if (const Strategy own = strategy_of(written); names_link(own) && !collapsed(own.argument).empty()) {
    using enum Importer::Extent;
    const LocatorTerm links = link_with(own.argument, own.by.starts_with("link") ? whole : part);
    return Read{
        {scoped(first_of(links), scope_)}, read_of(Query::Kind::visible, {scoped(links, scope_)}), true};
  }
  const Term matches = HAG_TRY(all(written));
  if (HAG_TRY(single(written, command)).locator.kind != Locator::Kind::nth)
    return Read{matches, is_present(matches)};
  const Term first = operation({CallTerm{"all_matches", {matches}}}, "[]", literal(0));
  return Read{{located(Locator::Kind::element, first)}, is_present(matches), true};
}

Result<Target> Locators::target(const Command& command) {
  constexpr size_t most_alternatives = 20;
  std::vector<Selector> alternatives;
  alternatives.push_back(HAG_TRY(single(command.target, command)));
  // The author's choice stands, unless it is a position or a made-up id.
  const bool stands = alternatives[0].grade < Grade::generated;
  if (stands) alternatives[0].grade = Grade::named;
  // A link's name is not always its text.
  if (const Strategy own = strategy_of(command.target); own.by.starts_with("link"))
    alternatives.push_back({first_of(link_with(own.argument, Importer::Extent::whole)), Grade::guessed});
  const size_t count = has_own_targets(command) ? std::min(command.targets.size(), most_alternatives) : 0;
  for (const auto& [written, strategy] : std::span(command.targets).first(count)) {
    if (written == command.target) continue;
    const bool is_in_row = !stands && picks_row(command.target);
    if (std::optional<Selector> named = named_by(written); named && is_in_row) {
      const LocatorTerm held{.kind = Locator::Kind::containing,
                             .text = named->locator.parts[0].text,
                             .parts = {alternatives[0].locator}};
      alternatives.push_back({held, Grade::guarded, named->tag});
    } else if (named) {
      alternatives.push_back(std::move(*named));
    }
    // Once the element has gone, the first match of a mere fallback is its neighbour.
    Result<Selector> other = stands ? selector(written) : single(written, command);
    if (!other) continue;
    // `contains` would take "Save as draft" for "Save", and a path finds whatever is there.
    if (written.find("[contains(") != std::string::npos || strategy == "xpath:idRelative")
      other->grade = Grade::positional;
    if (is_in_row && other->locator.kind == Locator::Kind::nth) other->grade = Grade::positional;
    if (other->grade == Grade::plain) other->grade = Grade::guarded;
    alternatives.push_back(std::move(*other));
  }
  Target chosen = choose_target(std::move(alternatives), scope_);
  count_hidden_matches(chosen.locator);
  std::ranges::for_each(chosen.clues.fallbacks, count_hidden_matches);
  return chosen;
}

Result<Term> Locators::count(const std::string& written) {
  const LocatorTerm locator = HAG_TRY(selector(written)).locator;
  if (locator.kind != Locator::Kind::css && locator.kind != Locator::Kind::xpath)
    return read_of(Query::Kind::count, {scoped(locator, scope_)});
  const char* code = locator.kind == Locator::Kind::css
                         ? "document.querySelectorAll(selector).length"
                         : "document.evaluate(`count(${selector})`, document).numberValue";
  return scoped_script(javascript(code, {{"selector", locator.text[0]}}), scope_);
}

Locators::Choice Locators::option(const std::string& written, const Term& list) {
  const auto [by, argument] = strategy_of(written);
  const auto value_of = [&](LocatorTerm option) {
    return read_of(Query::Kind::value, {inside(std::move(option), *list.as<LocatorTerm>())});
  };
  const auto by_css = [&](const std::string& source) {
    return value_of(located(Locator::Kind::css, variables_.text(source)));
  };
  if (by == "index") return {by_css("option:nth-child(" + argument + ")"), true};
  if (by == "id") return {by_css(text_in(attribute_selector("id", argument).locator.text[0])), true};
  if (by == "value") return {variables_.text(argument), true};
  if (by != "label") return {variables_.text(written)};
  // The IDE records a pattern for a label with a no-break space, which hag takes for any space.
  static const RE2 spaces(R"(\\s[+*]?)");
  static const RE2 escape(R"(\\(\W))");
  std::string label = argument;
  if (label.starts_with("mostly-equals:")) label.erase(0, label.find(':') + 1);
  if (!label.starts_with("regexp:")) return {variables_.text(label)};
  RE2::GlobalReplace(&label, spaces, " ");
  RE2::GlobalReplace(&label, escape, R"(\1)");
  return {literal(collapsed(label.substr(label.find(':') + 1)))};
}

std::string Locators::tag(const Command& command) {
  std::string found = selector(command.target).value_or(Selector()).tag;
  const size_t count = found.empty() && has_own_targets(command) ? command.targets.size() : 0;
  for (size_t at = 0; found.empty() && at < count; ++at)
    found = selector(command.targets[at].first).value_or(Selector()).tag;
  return found;
}

}  // namespace hag::codegen::selenium
