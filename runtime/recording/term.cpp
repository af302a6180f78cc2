#include "runtime/recording/term.hpp"

#include <cctype>

#include "runtime/core/text.hpp"

namespace hag::recording {
namespace {

constexpr size_t shortest_distinctive_secret = 6;

struct Spelling {
  std::string text;
  const Known* known;
};

// Whether a cut before text[at] would part a word.
bool parts_word(std::string_view text, size_t at) {
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c >= 0x80; };
  return at > 0 && at < text.size() && is_letter(text[at - 1]) && is_letter(text[at]);
}

const Spelling* longest_at(std::string_view text, size_t at, const std::vector<Spelling>& spellings) {
  const Spelling* best = nullptr;
  for (const Spelling& spelling : spellings) {
    const size_t size = spelling.text.size();
    if (size <= (best != nullptr ? best->text.size() : 0) || text.substr(at, size) != spelling.text) continue;
    const bool anywhere = spelling.known->is_secret && size >= shortest_distinctive_secret;
    if (anywhere || (!parts_word(text, at) && !parts_word(text, at + size))) best = &spelling;
  }
  return best;
}

Term text_term(const std::string& text, const std::vector<Known>& known) {
  std::vector<Spelling> spellings;
  for (const Known& one : known) {
    if (one.value.is(Value::Type::text)) spellings.push_back({one.value.as_text(), &one});
    if (one.value.is(Value::Type::number)) spellings.push_back({format_number(one.value.as_number()), &one});
  }
  Interpolation joined;
  size_t taken = 0;
  for (size_t at = 0; at < text.size();) {
    const Spelling* found = longest_at(text, at, spellings);
    if (found == nullptr) {
      ++at;
      continue;
    }
    const Variable variable{found->known->name};
    if (found->text.size() == text.size() && found->known->value.is(Value::Type::text)) return {variable};
    if (at > taken) joined.pieces.emplace_back(text.substr(taken, at - taken));
    joined.pieces.emplace_back(variable);
    taken = at += found->text.size();
  }
  if (taken == 0) return {Value(text)};
  if (taken < text.size()) joined.pieces.emplace_back(text.substr(taken));
  return {std::move(joined)};
}

LocatorTerm locator_term(const Locator& locator, const std::vector<Known>& known) {
  using Kind = Locator::Kind;
  const Locator::Node& node = locator.node();
  if (node.kind == Kind::element && !node.parts.empty()) {
    return locator_term(node.index > 0 ? node.parts[0].nth(node.index) : node.parts[0], known);
  }
  LocatorTerm term{.kind = node.kind, .role = node.name, .index = node.index};
  if (node.text) {
    const Value text = std::visit([](const auto& either) { return Value(either); }, *node.text);
    term.text.push_back(node.kind == Kind::css || node.kind == Kind::xpath ? Term{text}
                                                                           : term_of(text, known));
  }
  for (const Locator& part : node.parts) term.parts.push_back(locator_term(part, known));
  return term;
}

}  // namespace

Term term_of(const Value& value, const std::vector<Known>& known) {
  if (value.is(Value::Type::text)) return text_term(value.as_text(), known);
  for (const Known& one : known) {
    if (!value.is_null() && !value.is(Value::Type::boolean) && one.value == value)
      return {Variable{one.name}};
  }
  if (value.is(Value::Type::locator)) return {locator_term(value.as_locator(), known)};
  if (value.is(Value::Type::list)) {
    ListTerm list;
    for (const Value& item : value.as_list()) list.items.push_back(term_of(item, known));
    return {std::move(list)};
  }
  if (value.is(Value::Type::object)) {
    ObjectTerm object;
    for (const auto& [name, field] : value.as_object())
      object.fields.push_back({name, term_of(field, known)});
    return {std::move(object)};
  }
  return {value};
}

}  // namespace hag::recording
