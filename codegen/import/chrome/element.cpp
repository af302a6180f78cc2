#include "codegen/import/chrome/element.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "codegen/import/fields.hpp"
#include "codegen/import/shorthand.hpp"
#include "grammar/vocabulary.hpp"
#include "runtime/core/text.hpp"

namespace hag::codegen::chrome {
namespace {

using Chain = std::vector<std::string>;

constexpr size_t longest_chain = 30;
constexpr size_t shortest_excerpt = 12;  // Chrome shortens a text to no less.

struct AriaPart {
  std::string name;
  std::string role;  // Empty unless it is one of ARIA's that tells something.
};

AriaPart aria_part(const std::string& source) {
  static const RE2 attribute(R"re(\[\s*(role|name)\s*=\s*(?:"([^"]*)"|'([^']*)')\s*\])re");
  AriaPart part{source};
  RE2::GlobalReplace(&part.name, attribute, "");
  re2::StringPiece rest(source);
  for (std::string key, doubled, single; RE2::FindAndConsume(&rest, attribute, &key, &doubled, &single);)
    (key == "role" ? part.role : part.name) = doubled + single;
  if (part.role == "image") part.role = "img";
  if (!grammar::is_aria_role(part.role) || part.role == "generic" || part.role == "none") part.role.clear();
  part.name = collapsed(part.name);
  return part;
}

// What has that name, whatever its role. A link or a button may have it from a picture or a title.
Locator anything_named(const std::string& name) {
  return role("button", name) | role("link", name) | label(name) | text(name);
}

// Nothing for a part that only leads to a nameless piece of the control before it.
std::optional<Selector> selector_of(const std::string& part, bool is_inner) {
  const std::string kind = part.substr(0, part.find_first_of("/="));
  const std::string rest = part.substr(std::min(part.size(), kind.size() + 1));
  if (rest.empty() || (kind != "aria" && kind != "text" && kind != "xpath" && kind != "pierce"))
    return part.starts_with("//") ? xpath_selector(part) : css_selector(part);
  if (kind == "pierce") return css_selector(rest);
  if (kind == "xpath") return xpath_selector(rest);
  if (kind == "text")
    return Selector{located(text(collapsed(rest)) | text(pattern_for(rest))), Grade::guessed};
  const auto [name, role_name] = aria_part(rest);
  if (name.empty() && (role_name.empty() || (is_inner && role_name == "img"))) return std::nullopt;
  if (name.empty()) return Selector{located(role(role_name)), is_inner ? Grade::plain : Grade::positional};
  return Selector{located(role_name.empty() ? anything_named(name) : role(role_name, name)), Grade::named};
}

std::optional<Selector> chain_selector(const Chain& chain) {
  std::optional<Selector> whole;
  for (const std::string& part : chain) {
    std::optional<Selector> next = selector_of(part, whole.has_value());
    if (next && whole) {
      next->locator = inside(std::move(next->locator), std::move(whole->locator));
      next->grade = std::max(next->grade, whole->grade);
    }
    if (next) whole = std::move(next);
  }
  return whole;
}

Result<std::vector<Chain>> chains_of(const Value& selectors) {
  std::vector<Chain> chains;
  const auto items = [](const Value& value) {
    return value.is(Value::Type::list) ? value.as_list() : Value::List{value};
  };
  for (const Value& alternative : items(selectors)) {
    Chain chain;
    for (const Value& part : items(alternative)) {
      if (!part.is_null() && !part.is(Value::Type::text))
        return usage_error("a selector must be text, or a list of texts");
      if (!collapsed(part.text_or_empty()).empty()) chain.push_back(part.as_text());
    }
    if (chain.size() > longest_chain) return usage_error("a selector may have at most 30 parts");
    if (!chain.empty()) chains.push_back(std::move(chain));
  }
  return chains;
}

// Adds the first position or generated id, held to a text. Gives whether that picks a row, and so leads if
// the text is surely the element's.
bool add_guarded(std::vector<Selector>& alternatives, const std::string& text, bool is_its_text) {
  const auto loose =
      std::ranges::find_if(alternatives, [](const Selector& one) { return one.grade >= Grade::generated; });
  if (loose == alternatives.end()) return false;
  const bool is_row = !loose->locator.text.empty() && picks_row(text_in(loose->locator.text[0]));
  const bool has_mark = std::ranges::count(alternatives, Grade::marked, &Selector::grade) > 0;
  Selector guarded{{.kind = Locator::Kind::containing, .text = {literal(text)}, .parts = {loose->locator}},
                   is_row && is_its_text && !has_mark ? Grade::named : Grade::guarded};
  alternatives.push_back(std::move(guarded));
  return is_row;
}

// `aria/` gives a name but seldom the role, nor whether the name is a label or the element's text.
void add_named(std::vector<Selector>& alternatives, const std::string& name, const std::string& tag,
               bool is_field, bool is_its_text) {
  static const RE2 glyph(R"(\p{Co})");
  const Grade grade = RE2::PartialMatch(name, glyph) ? Grade::guessed : Grade::named;
  const bool has_mark = std::ranges::count(alternatives, Grade::marked, &Selector::grade) > 0;
  if (!is_field) add_guarded(alternatives, name, is_its_text);
  const auto add = [&](const Locator& locator, Grade how) {
    alternatives.push_back({located(locator), how});
  };
  if (is_field || tag == "select" || tag == "textarea") {
    add(label(name), grade);
    add(placeholder(name), Grade::guessed);
    return;
  }
  if (tag == "a" || tag == "button" || tag == "img") {
    add(role(tag == "a" ? "link" : tag, name), grade);
  } else if (is_its_text) {
    add(text(name), grade);
  } else if (!has_mark) {
    add(anything_named(name), grade);
    add(placeholder(name), Grade::guessed);
    add(alt(name), Grade::guessed);
    alternatives.push_back({attribute_selector("title", name).locator, Grade::guessed});
    return;
  }
  add(label(name), Grade::guessed);
  add(text(name), Grade::guessed);
}

}  // namespace

Result<Element> element_from(const Value& selectors, bool is_field) {
  static const RE2 control(
      "a|button|input|label|select|textarea|option|summary|img|span|i|b|strong|svg|path|li|td|th|p|h[1-6]");
  static const RE2 drawn("(?i)canvas|slider|range|video");
  static const RE2 not_css(R"(^\w*/|^\w+=)");
  Element element;
  std::string name;
  std::string excerpt;
  std::string tag;
  bool is_drawn = false;
  bool is_inner = false;  // The name is that of a control around the element.
  const std::vector<Chain> chains = HAG_TRY(chains_of(selectors));
  for (const Chain& chain : chains) {
    const std::string& first = chain[0];
    is_drawn = is_drawn || (!first.starts_with("text/") && RE2::PartialMatch(chain.back(), drawn));
    const bool is_piece = chain.size() == 2 && !selector_of(chain[1], true);
    if ((chain.size() == 1 || is_piece) && first.starts_with("aria/") && name.empty()) {
      is_inner = is_piece;
      const AriaPart part = aria_part(first.substr(first.find('/') + 1));
      if (part.role.empty()) name = part.name;
      if (part.role.empty()) continue;
    }
    if (chain.size() == 1 && first.starts_with("text/") && chains.size() > 1) {
      // A field's text is what was typed there before.
      if (!is_field) excerpt = collapsed(first.substr(first.find('/') + 1));
      if (is_field || !excerpt.empty()) continue;
    }
    std::optional<Selector> selector = chain_selector(chain);
    if (!selector) continue;
    if (tag.empty()) tag = selector->tag;
    if (element.css.empty() && chain.size() == 1 && !RE2::PartialMatch(first, not_css)) element.css = first;
    element.alternatives.push_back(std::move(*selector));
  }

  const bool is_its_text = !name.empty() && lower_ascii(name) == lower_ascii(excerpt);
  if (!name.empty()) add_named(element.alternatives, name, is_inner ? "" : tag, is_field, is_its_text);
  // The same text may be in every row, so it is no fallback for the position of one.
  if (!excerpt.empty() && !is_its_text && !add_guarded(element.alternatives, excerpt, name.empty())) {
    const bool may_be_cut = excerpt.size() >= shortest_excerpt;
    element.alternatives.push_back(
        {located(may_be_cut ? text(pattern_for(excerpt)) : text(excerpt)), Grade::guessed});
  }
  if (selectors.is_null()) return usage_error("it has no `selectors`");
  if (element.alternatives.empty()) return failure("its selectors name no element");
  const bool is_named = !name.empty() || !excerpt.empty() ||
                        std::ranges::count(element.alternatives, Grade::named, &Selector::grade) > 0;
  const bool is_marked = std::ranges::count(element.alternatives, Grade::marked, &Selector::grade) > 0;
  element.is_surface = !is_field && (is_drawn || (!is_named && !is_marked && !RE2::FullMatch(tag, control)));
  return element;
}

}  // namespace hag::codegen::chrome
