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
  if (locator.kind == LocatorKind::role || locator.kind == LocatorKind::text) return false;
  if (locator.kind != LocatorKind::css && locator.kind != LocatorKind::xpath) return std::nullopt;
  static const RE2 brackets(R"(\[(?:[^\]"']|"[^"]*"|'[^']*')*\]|:[\w-]+(?:\([^()]*\))?)");
  static const RE2 last_tag(R"((?i)(?:^|[\s>+~/(|,])([a-z][\w-]*)(?:[.#][^\s>+~/]*)?\)?\s*$)");
  std::string selector = constant_of(locator.text.at(0)).value_or(Value()).text_or_empty();
  RE2::GlobalReplace(&selector, brackets, "");
  std::string tag;
  if (!RE2::PartialMatch(selector, last_tag, &tag)) return std::nullopt;
  return RE2::FullMatch(tag, "(?i)i?frame");
}

// Playwright's roles pass over what is hidden, as all of hag's locators do.
bool skips_hidden(const LocatorTerm& locator) {
  if (locator.kind == LocatorKind::either) return std::ranges::all_of(locator.parts, skips_hidden);
  return locator.kind == LocatorKind::role || locator.kind == LocatorKind::nth ||
         (!locator.parts.empty() && skips_hidden(locator.parts[0]));
}

std::string only_visible(const std::string& matches) {
  return fmt::format("{}{}.filter({{ visible: true }})", matches, seam);
}

}  // namespace

std::string PlaywrightPrinter::target_of(const Term& locator) {
  return code_of(locator).receiver();
}

std::string PlaywrightPrinter::control_of(const Term& locator) {
  reads_a_value_ = true;
  std::string target = target_of(locator);
  reads_a_value_ = false;
  return target;
}

std::string PlaywrightPrinter::visible_matches_of(const Term& locator) {
  const bool is_filtered = locator.as<LocatorTerm>() != nullptr && skips_hidden(*locator.as<LocatorTerm>());
  return is_filtered ? target_of(locator) : only_visible(target_of(locator));
}

// The text, and after `before_exact` the option that makes it match whole.
std::string PlaywrightPrinter::wording_of(const Term& text, std::string_view before_exact) {
  if (outline_.shape_of(text) == Shape::pattern) return code_of(text).text;
  return fmt::format("{}{}exact: true{}", code_of(text).text, before_exact,
                     before_exact.ends_with("{ ") ? " }" : "");
}

std::string PlaywrightPrinter::scope_in(const std::string& root, const LocatorTerm& scope) {
  std::string element = locator_in(root, scope);
  const std::optional<bool> is_frame = is_framed_ == false ? false : names_frame(scope);
  if (!is_frame && !mentions_item({scope}))
    return fmt::format("(await {}({}))", helpers_.use("inside"), element);
  return is_frame == true ? element + ".contentFrame()" : element;
}

std::string PlaywrightPrinter::locator_in(const std::string& root, const LocatorTerm& locator) {
  const auto part = [&](size_t at) { return locator_in(root, locator.parts.at(at)); };
  const auto by = [&](std::string_view what) {
    return fmt::format("{}.getBy{}({})", root, what, wording_of(locator.text.at(0), ", { "));
  };
  switch (locator.kind) {
    case LocatorKind::css:
      return fmt::format("{}.locator({})", root, code_of(locator.text.at(0)).text);
    case LocatorKind::xpath: {
      const Term selector = joined_text({{Value("xpath=")}, locator.text.at(0)});
      return fmt::format("{}.locator({})", root, code_of(selector).text);
    }
    case LocatorKind::text:
      return by("Text");
    case LocatorKind::label:
      // To Playwright, the options of a select are part of a label around it.
      if (reads_a_value_) {
        return fmt::format("{}{}.or({}.getByRole(\"combobox\", {{ name: {} }}))", by("Label"), seam, root,
                           wording_of(locator.text.at(0), ", "));
      }
      return labels_a_select_ ? fmt::format("{}.getByLabel({})", root, code_of(locator.text.at(0)).text)
                              : by("Label");
    case LocatorKind::placeholder:
      return by("Placeholder");
    case LocatorKind::alt:
      return by("AltText");
    case LocatorKind::testid:
      return fmt::format("{}.getByTestId({})", root, code_of(locator.text.at(0)).text);
    case LocatorKind::role:
      return fmt::format("{}.getByRole({}{})", root, typescript_literal(locator.role),
                         locator.text.empty() ? "" : ", { name: " + wording_of(locator.text[0], ", ") + " }");
    case LocatorKind::containing:
      return fmt::format("{}.filter({{ hasText: {} }})", part(0), code_of(locator.text.at(0)).text);
    case LocatorKind::nth: {
      const std::string matches = skips_hidden(locator.parts[0]) ? part(0) : only_visible(part(0));
      if (!locator.text.empty())
        return fmt::format("{}.nth({} - 1)", matches, code_of(locator.text[0]).as(Binding::sum));
      if (locator.index == 1 || locator.index == -1)
        return matches + (locator.index == 1 ? ".first()" : ".last()");
      return fmt::format("{}.nth({})", matches, locator.index - 1);
    }
    case LocatorKind::inside:
      return locator_in(scope_in(root, locator.parts.at(1)), locator.parts[0]);
    case LocatorKind::either:
      return fmt::format("{}{}.or({})", part(0), seam, listed({part(1)}));
    case LocatorKind::having:
    case LocatorKind::column:
      return refuse(fmt::format("`{}`", hag::name_of(locator.kind))).text;
    case LocatorKind::element:
      break;
  }
  const std::string held = target_of(locator.text.at(0));
  return root == "page" || mentions_item(locator.text[0]) ? held : fmt::format("{}.locator({})", root, held);
}

}  // namespace hag::codegen
