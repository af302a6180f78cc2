#include "runtime/ir/term.hpp"

#include <array>
#include <cctype>

#include "runtime/core/spellings.hpp"
#include "runtime/core/text.hpp"
#include "runtime/secrets/lengths.hpp"

namespace hag::ir {
namespace {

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
    if (one.value.is(Value::Type::text) || one.value.is(Value::Type::number))
      spellings.push_back({spelling_of(one.value), &one});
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

std::optional<Locator> constant_locator(const LocatorTerm& term) {
  Locator::Node node{.kind = term.kind, .name = term.role, .index = term.index};
  if (!term.text.empty()) {
    const Value text = constant_of(term.text[0]).value_or(Value());
    if (term.kind == Locator::Kind::nth || term.kind == Locator::Kind::element) return std::nullopt;
    if (text.is(Value::Type::text)) node.text = text.as_text();
    if (text.is(Value::Type::pattern)) node.text = text.as_pattern();
    if (!node.text) return std::nullopt;
  }
  for (const LocatorTerm& part : term.parts) {
    std::optional<Locator> inner = constant_locator(part);
    if (!inner) return std::nullopt;
    node.parts.push_back(std::move(*inner));
  }
  return Locator(std::move(node));
}

// For a Term or a const Term.
template <class Whole>
struct Children {
  const std::function<void(Whole&)>& visit;

  void all(auto& terms) const {
    for (auto& term : terms) visit(term);
  }

  template <class Form>
  void operator()(Form& form) const {
    using Plain = std::remove_const_t<Form>;
    if constexpr (std::is_same_v<Plain, Interpolation>) {
      for (auto& piece : form.pieces) {
        if (auto* term = std::get_if<Term>(&piece)) visit(*term);
      }
    } else if constexpr (std::is_same_v<Plain, LocatorTerm>) {
      all(form.text);
      for (auto& part : form.parts) (*this)(part);
    } else if constexpr (std::is_same_v<Plain, ListTerm>) {
      all(form.items);
    } else if constexpr (std::is_same_v<Plain, ObjectTerm>) {
      for (auto& field : form.fields) visit(field.value);
    } else if constexpr (std::is_same_v<Plain, Read>) {
      all(form.target);
      all(form.argument);
      (*this)(form.bindings);
    } else if constexpr (std::is_same_v<Plain, Operation>) {
      all(form.operands);
    } else if constexpr (std::is_same_v<Plain, CallTerm>) {
      all(form.arguments);
    }
  }
};

}  // namespace

Term joined_text(std::vector<Term> terms) {
  Interpolation joined;
  const auto add_text = [&](std::string& text) {
    auto* last = joined.pieces.empty() ? nullptr : std::get_if<std::string>(&joined.pieces.back());
    if (last != nullptr) {
      *last += text;
    } else if (!text.empty()) {
      joined.pieces.emplace_back(std::move(text));
    }
  };
  for (Term& term : terms) {
    if (auto* value = std::get_if<Value>(&term.form); value != nullptr && value->is(Value::Type::text)) {
      add_text(value->edit_text());
    } else if (auto* inner = std::get_if<Interpolation>(&term.form)) {
      for (auto& piece : inner->pieces) {
        if (auto* text = std::get_if<std::string>(&piece)) {
          add_text(*text);
        } else {
          joined.pieces.push_back(std::move(piece));
        }
      }
    } else if (const auto* variable = term.as<Variable>()) {
      joined.pieces.emplace_back(*variable);
    } else {
      joined.pieces.emplace_back(std::move(term));
    }
  }
  if (joined.pieces.empty()) return {Value("")};
  auto* whole = joined.pieces.size() == 1 ? std::get_if<std::string>(joined.pieces.data()) : nullptr;
  return whole != nullptr ? Term{Value(std::move(*whole))} : Term{std::move(joined)};
}

std::vector<Term> pieces_of(const Term& term) {
  const auto* joined = term.as<Interpolation>();
  if (joined == nullptr) return {term};
  std::vector<Term> pieces;
  for (const auto& piece : joined->pieces) {
    if (const auto* text = std::get_if<std::string>(&piece)) pieces.push_back({Value(*text)});
    if (const auto* variable = std::get_if<Variable>(&piece)) pieces.push_back({*variable});
    if (const auto* inner = std::get_if<Term>(&piece)) pieces.push_back(*inner);
  }
  return pieces;
}

bool has_part(const Term& term, const std::function<bool(const Term&)>& holds) {
  bool found = holds(term);
  for_each_child(term, [&](const Term& child) { found = found || has_part(child, holds); });
  return found;
}

const Operation* operation_in(const Term& term, std::string_view op) {
  const auto* operation = term.as<Operation>();
  return operation != nullptr && operation->op == op ? operation : nullptr;
}

bool is_state(Query::Kind kind) {
  return kind >= Query::Kind::visible && kind <= Query::Kind::in_viewport;
}

std::string_view name_of(Query::Kind kind) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"text",    "value",   "html",     "attribute", "count",    "all",     "visible",
       "enabled", "checked", "focused",  "selected",  "expanded", "pressed", "in viewport",
       "box",     "style",   "property", "url",       "title",    "dialog",  "script"});
  return names.at(static_cast<size_t>(kind));
}

std::optional<Value> constant_of(const Term& term) {
  if (const auto* value = term.as<Value>()) return *value;
  if (const auto* locator = term.as<LocatorTerm>()) {
    if (std::optional<Locator> whole = constant_locator(*locator)) return Value(std::move(*whole));
  } else if (const auto* list = term.as<ListTerm>()) {
    Value::List items;
    for (const Term& item : list->items) {
      std::optional<Value> inner = constant_of(item);
      if (!inner) return std::nullopt;
      items.push_back(std::move(*inner));
    }
    return Value(std::move(items));
  } else if (const auto* object = term.as<ObjectTerm>()) {
    Value::Object fields;
    for (const Field& field : object->fields) {
      std::optional<Value> inner = constant_of(field.value);
      if (!inner) return std::nullopt;
      fields.emplace_back(field.name, std::move(*inner));
    }
    return Value(std::move(fields));
  }
  return std::nullopt;
}

void for_each_child(Term& term, const std::function<void(Term&)>& visit) {
  std::visit(Children<Term>{visit}, term.form);
}

void for_each_child(const Term& term, const std::function<void(const Term&)>& visit) {
  std::visit(Children<const Term>{visit}, term.form);
}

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

}  // namespace hag::ir
