// Playwright's locators for hag's.
#include <fmt/format.h>
#include <re2/re2.h>

#include "codegen/emit/playwright/printer.hpp"
#include "runtime/core/locators.hpp"

namespace hag::codegen {
namespace {

using namespace ir;
using LocatorKind = Locator::Kind;

// hag tells a frame by its element, but Playwright has to be told. Nothing if the locator does not show it.
std::optional<bool> names_frame(const LocatorTerm& locator) {
  if (locator.kind == LocatorKind::containing) return false;
  if (!locator.parts.empty()) return names_frame(locator.parts[0]);
  if (locator.kind == LocatorKind::role || locator.kind == LocatorKind::text ||
      locator.kind == LocatorKind::column)
    return false;
  if (locator.kind != LocatorKind::css && locator.kind != LocatorKind::xpath) return std::nullopt;
  static const RE2 brackets(R"(\[(?:[^\]"']|"[^"]*"|'[^']*')*\]|:[\w-]+(?:\([^()]*\))?)");
  static const RE2 last_tag(R"((?i)(?:^|[\s>+~/(|,])([a-z][\w-]*)(?:[.#][^\s>+~/]*)?\)?\s*$)");
  std::string selector = constant_of(locator.text.at(0)).value_or(Value()).text_or_empty();
  RE2::GlobalReplace(&selector, brackets, "");
  std::string tag;
  if (!RE2::PartialMatch(selector, last_tag, &tag)) return std::nullopt;
  return RE2::FullMatch(tag, "(?i)i?frame");
}

// Whether it judges its candidates together, so that hag's own code must find those too.
bool needs_engine(LocatorKind kind) {
  return kind == LocatorKind::having || kind == LocatorKind::not_having || kind == LocatorKind::not_being;
}

// Playwright's roles pass over what is hidden, as all of hag's locators do.
bool skips_hidden(const LocatorTerm& locator) {
  if (locator.kind == LocatorKind::either) return std::ranges::all_of(locator.parts, skips_hidden);
  return locator.kind == LocatorKind::role || locator.kind == LocatorKind::playwright ||
         (!needs_engine(locator.kind) && !locator.parts.empty() && skips_hidden(locator.parts[0]));
}

std::string only_visible(const std::string& matches) {
  return fmt::format("{}{}.filter({{ visible: true }})", matches, seam);
}

}  // namespace

bool PlaywrightPrinter::is_playwrights(const Term& locator) {
  return locator.as<LocatorTerm>() != nullptr && locator.as<LocatorTerm>()->kind == LocatorKind::playwright;
}

// The helpers would take such a locator for one of hag's.
Code PlaywrightPrinter::code_for(const LocatorTerm& locator) {
  if (locator.kind == LocatorKind::playwright) return refuse("`playwright(…)` in a variable or an argument");
  return {locator_in(root_, locator)};
}

std::string PlaywrightPrinter::target_of(const Term& locator) {
  if (is_playwrights(locator)) return locator_in(root_, *locator.as<LocatorTerm>());
  return code_of(locator).receiver();
}

std::string PlaywrightPrinter::best_matches_of(const Term& locator) {
  const bool is_filtered = locator.as<LocatorTerm>() != nullptr && skips_hidden(*locator.as<LocatorTerm>());
  return is_filtered ? target_of(locator) : helpers_.use("preferVisible") + "(" + target_of(locator) + ")";
}

std::string PlaywrightPrinter::visible_matches_of(const Term& locator) {
  const bool is_filtered = locator.as<LocatorTerm>() != nullptr && skips_hidden(*locator.as<LocatorTerm>());
  return is_filtered ? target_of(locator) : only_visible(target_of(locator));
}

// As hag's own code for pages takes it.
std::string PlaywrightPrinter::node_of(const LocatorTerm& locator) {
  if (locator.kind == LocatorKind::element)
    return refuse("a variable's locator with `having`, `not having` or `not being`").text;
  std::vector<std::string> fields = {"kind: " + typescript_literal(hag::name_of(locator.kind))};
  if (!locator.role.empty()) fields.push_back("name: " + typescript_literal(locator.role));
  if (locator.index != 0) fields.push_back(fmt::format("index: {}", locator.index));
  for (const Term& text : locator.text)
    fields.push_back((locator.kind == LocatorKind::nth ? "index: " : "text: ") + code_of(text).text);
  std::vector<std::string> parts;
  parts.reserve(locator.parts.size());
  for (const LocatorTerm& part : locator.parts) parts.push_back(node_of(part));
  if (!parts.empty()) fields.push_back("parts: [" + listed(parts) + "]");
  return "{ " + listed(fields) + " }";
}

// Playwright knows nothing of columns and spans, so hag's own code finds these.
std::string PlaywrightPrinter::table_part_in(const std::string& root, const LocatorTerm& locator) {
  return helpers_.use("inTable") + "(" + listed({root, node_of(locator)}) + ")";
}

std::string PlaywrightPrinter::scope_in(const std::string& root, const LocatorTerm& scope) {
  std::string element = locator_in(root, scope);
  const std::optional<bool> is_frame = is_framed_ == false ? false : names_frame(scope);
  if (!is_frame && !mentions_item({scope}))
    return fmt::format("(await {}({}))", helpers_.use("inside"), element);
  return is_frame == true ? element + ".contentFrame()" : element;
}

// What is inside `playwright(…)`.
std::string PlaywrightPrinter::own_locator_in(const std::string& root, const LocatorTerm& locator) {
  using enum Locator::Kind;
  static const std::map<LocatorKind, std::string> getters = {
      {text, "getByText"}, {label, "getByLabel"}, {placeholder, "getByPlaceholder"}, {alt, "getByAltText"}};
  const auto part = [&](size_t at) { return own_locator_in(root, locator.parts.at(at)); };
  const auto wording = [&] { return code_of(locator.text.at(0)).text; };
  if (getters.contains(locator.kind))
    return fmt::format("{}.{}({})", root, getters.at(locator.kind), wording());
  switch (locator.kind) {
    case role:
      return fmt::format("{}.getByRole({}{})", root, typescript_literal(locator.role),
                         locator.text.empty() ? "" : ", { name: " + wording() + " }");
    case containing:
      return fmt::format("{}.filter({{ hasText: {} }})", part(0), wording());
    case having:
      return fmt::format("{}.filter({{ has: {} }})", part(0), own_locator_in("page", locator.parts.at(1)));
    case nth:
      if (!locator.text.empty()) return part(0) + ".nth(" + helper_call("indexAt", locator.text).text + ")";
      return fmt::format("{}.nth({})", part(0), locator.index > 0 ? locator.index - 1 : -1);
    case inside: {
      const std::optional<bool> is_frame = names_frame(locator.parts.at(1));
      const std::string scope = !is_frame ? fmt::format("(await {}({}))", helpers_.use("inside"), part(1))
                                          : part(1) + (*is_frame ? ".contentFrame()" : "");
      return own_locator_in(scope, locator.parts[0]);
    }
    case css:
    case xpath:
    case testid:
    case playwright:
      return locator_in(root, locator);
    default:
      return refuse("this locator inside `playwright(…)`").text;
  }
}

std::string PlaywrightPrinter::locator_in(const std::string& root, const LocatorTerm& locator) {
  const auto part = [&](size_t at) { return locator_in(root, locator.parts.at(at)); };
  const auto by = [&](const std::string& helper, std::vector<std::string> arguments = {}) {
    arguments.insert(arguments.begin(), root);
    arguments.push_back(code_of(locator.text.at(0)).text);
    return helpers_.use(helper) + "(" + listed(arguments) + ")";
  };
  switch (locator.kind) {
    case LocatorKind::css:
      return fmt::format("{}.locator({})", root, code_of(locator.text.at(0)).text);
    case LocatorKind::xpath: {
      const Term selector = joined_text({{Value("xpath=")}, locator.text.at(0)});
      return fmt::format("{}.locator({})", root, code_of(selector).text);
    }
    case LocatorKind::text:
      return by("byText");
    case LocatorKind::label:
      return by("byLabel");
    case LocatorKind::placeholder:
      return by("byPlaceholder");
    case LocatorKind::alt:
      return by("byAlt");
    case LocatorKind::title:
      return by("byTitle");
    case LocatorKind::not_containing:
    case LocatorKind::being: {
      LocatorTerm test = locator;
      test.parts = {{.kind = LocatorKind::xpath, .text = {{Value(".")}}}};
      return helpers_.use("thoseThatPass") + "(" + listed({part(0), node_of(test)}) + ")";
    }
    case LocatorKind::testid:
      return fmt::format("{}.getByTestId({})", root, code_of(locator.text.at(0)).text);
    case LocatorKind::role:
      return locator.text.empty() ? fmt::format("{}.getByRole({})", root, typescript_literal(locator.role))
                                  : by("byRole", {typescript_literal(locator.role)});
    case LocatorKind::containing:
      return helpers_.use("containing") + "(" + listed({part(0), code_of(locator.text.at(0)).text}) + ")";
    case LocatorKind::nth: {
      const std::string all =
          locator.index < 0 ? "(await " + helpers_.use("wholeList") + "(" + part(0) + "))" : part(0);
      const std::string matches =
          skips_hidden(locator.parts[0]) ? all : helpers_.use("preferVisible") + "(" + all + ")";
      if (!locator.text.empty()) return matches + ".nth(" + helper_call("indexAt", locator.text).text + ")";
      if (locator.index == 1 || locator.index == -1)
        return matches + (locator.index == 1 ? ".first()" : ".last()");
      return fmt::format("{}.nth({})", matches, locator.index - 1);
    }
    case LocatorKind::inside: {
      // A cell is in its column, though it is inside none of the column's elements.
      const LocatorTerm& scope = locator.parts.at(1);
      const bool is_scoped = scope.kind == LocatorKind::inside;
      const LocatorTerm& nearest = is_scoped ? scope.parts[0] : scope;
      if (locator.parts[0].role != "cell" || nearest.kind != LocatorKind::column)
        return locator_in(scope_in(root, scope), locator.parts[0]);
      return table_part_in(is_scoped ? scope_in(root, scope.parts[1]) : root,
                           {.kind = LocatorKind::inside, .parts = {locator.parts[0], nearest}});
    }
    case LocatorKind::either:
      return helpers_.use("either") + "(" + listed({part(0), part(1)}) + ")";
    case LocatorKind::having:
    case LocatorKind::not_having:
    case LocatorKind::not_being:
    case LocatorKind::column:
      return table_part_in(root, locator);
    case LocatorKind::playwright:
      return own_locator_in(root, locator.parts.at(0));
    case LocatorKind::element:
      break;
  }
  const std::string held = target_of(locator.text.at(0));
  return root == "page" ? held : helpers_.use("within") + "(" + listed({root, held}) + ")";
}

}  // namespace hag::codegen
