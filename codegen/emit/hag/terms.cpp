#include "codegen/emit/hag/terms.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <map>

#include "grammar/vocabulary.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/text.hpp"

namespace hag::codegen {
namespace {

using namespace ir;

// How tightly an expression holds together, loosest first.
enum class Hold {
  any,
  one_of,
  both,
  negation,
  comparison,
  sum,
  product,
  sign,
  read,
  either,
  inside,
  having,
  refined,
  primary,
  term
};

struct HeldSource {
  std::string text;
  Hold hold = Hold::term;
};

Hold tighter(Hold hold) {
  return static_cast<Hold>(static_cast<int>(hold) + 1);
}

bool is_bare_field(const std::string& name) {
  static const RE2 word("[A-Za-z_][A-Za-z0-9_]*");
  return RE2::FullMatch(name, word);
}

const std::string* literal_text(const Term& term) {
  const auto* value = term.as<Value>();
  return value != nullptr && value->is(Value::Type::text) ? &value->as_text() : nullptr;
}

class ExpressionPrinter {
 public:
  template <class Form>
  std::string at(Hold wanted, const Form& form) const {
    HeldSource source = (*this)(form);
    return source.hold < wanted ? "(" + source.text + ")" : std::move(source.text);
  }

  HeldSource operator()(const Term& term) const { return std::visit(*this, term.form); }
  HeldSource operator()(const ListTerm& list) const { return {"[" + joined(list.items) + "]"}; }
  HeldSource operator()(const CallTerm& call) const {
    return {call.name + "(" + joined(call.arguments) + ")"};
  }

  HeldSource operator()(const Value& value) const {
    std::string text = to_string(value);
    const Hold hold = text.starts_with('-') ? Hold::sign : Hold::term;
    return {std::move(text), hold};
  }

  HeldSource operator()(const ObjectTerm& object) const {
    return {"{" + joined(object.fields) + "}", Hold::primary};
  }

  HeldSource operator()(const Variable& variable) const {
    return {grammar::is_joining_word(variable.name) ? "(" + variable.name + ")" : variable.name};
  }

  HeldSource operator()(const Field& field) const {
    return {(is_bare_field(field.name) ? field.name : quote(field.name)) + ": " + at(Hold::any, field.value)};
  }

  HeldSource operator()(const Interpolation& text) const {
    std::string source = "\"";
    for (const auto& piece : text.pieces) {
      if (const auto* variable = std::get_if<Variable>(&piece)) {
        source += "${" + variable->name + "}";
      } else if (const auto* term = std::get_if<Term>(&piece)) {
        source += "${" + at(Hold::any, *term) + "}";
      } else {
        const std::string literal = quote(std::get<std::string>(piece));
        source.append(literal, 1, literal.size() - 2);
      }
    }
    return {source + "\""};
  }

  HeldSource operator()(const LocatorTerm& locator) const {
    using enum Locator::Kind;
    const std::string operand = locator.text.empty() ? "" : at(Hold::term, locator.text[0]);
    const auto part = [&](size_t index, Hold hold) { return at(hold, locator.parts[index]); };
    switch (locator.kind) {
      case role:
        return {role_source(locator, operand), Hold::primary};
      case containing:
      case not_containing:
      case being:
      case not_being:
        return {
            fmt::format("{} {} {}{}", part(0, Hold::refined), name_of(locator.kind), operand, locator.role),
            Hold::refined};
      case nth:
        return {part(0, Hold::refined) + rank_source(locator.index, operand), Hold::refined};
      case inside:
        return {part(0, Hold::having) + " in " + part(1, Hold::inside), Hold::inside};
      case having:
      case not_having:
        return {fmt::format("{} {} {}", part(0, Hold::having), name_of(locator.kind), part(1, Hold::refined)),
                Hold::having};
      case column:
        return {operand.starts_with('/') ? "column (" + operand + ")" : "column " + operand, Hold::primary};
      case either:
        return {part(0, Hold::either) + " | " + part(1, Hold::either), Hold::either};
      case playwright:
        return {"playwright(" + part(0, Hold::any) + ")"};
      case element:
        return locator.text.empty() ? HeldSource{"it"} : (*this)(locator.text[0]);
      case css:
      case xpath:
        return {fmt::format("{} {}", name_of(locator.kind), code(locator.text[0])), Hold::primary};
      default:
        return {fmt::format("{} {}", name_of(locator.kind), operand), Hold::primary};
    }
  }

  HeldSource operator()(const Read& read) const {
    using enum Query::Kind;
    const std::string target = read.target.empty() ? "" : at(Hold::either, read.target[0]);
    if (is_state(read.kind)) return {fmt::format("{} is {}", target, name_of(read.kind)), Hold::comparison};
    switch (read.kind) {
      case url:
      case title:
      case dialog:
        return {fmt::format("page.{}", name_of(read.kind))};
      case all:
        return {"all " + target, Hold::read};
      case attribute:
        return {fmt::format("attr {} of {}", at(Hold::term, read.argument[0]), target), Hold::read};
      case script:
        return {"js " + code(read.argument[0]) +
                    (read.bindings.fields.empty() ? "" : " using " + at(Hold::any, read.bindings)),
                Hold::read};
      default:
        return {fmt::format("{} of {}", name_of(read.kind), target), Hold::read};
    }
  }

  HeldSource operator()(const Operation& operation) const {
    static const std::map<std::string_view, Hold> holds = {
        {"or", Hold::one_of}, {"and", Hold::both},  {"+", Hold::sum},    {"-", Hold::sum},
        {"*", Hold::product}, {"/", Hold::product}, {"%", Hold::product}};
    const Term& left = operation.operands[0];
    if (operation.op == "not") return negation(left);
    if (operation.op == "present") return {at(Hold::either, left) + " is present", Hold::comparison};
    if (operation.operands.size() == 1) return {"-" + at(Hold::read, left), Hold::sign};
    const Term& right = operation.operands[1];
    if (operation.op == "each")
      return {fmt::format("each {} {}", at(Hold::either, left), at(Hold::any, right)), Hold::read};
    if (operation.op == "where" || operation.op == "map") return list_operation(operation);
    if (operation.op == "every page") return pages(operation.operands);
    if (operation.op == "[]") {
      const std::string* field = literal_text(right);
      return {at(Hold::term, left) +
              (field != nullptr && is_bare_field(*field) ? "." + *field : "[" + at(Hold::any, right) + "]")};
    }
    const auto known = holds.find(operation.op);
    const Hold hold = known != holds.end() ? known->second : Hold::comparison;
    return {fmt::format("{} {} {}", at(hold == Hold::comparison ? Hold::sum : hold, left), operation.op,
                        at(tighter(hold), right)),
            hold};
  }

 private:
  HeldSource list_operation(const Operation& operation) const {
    std::string rule = at(Hold::one_of, operation.operands[1]);
    // After `role row`, the word would be a name before one of these.
    if (rule.starts_with('-') || rule.starts_with('/')) rule = "(" + rule + ")";
    return {fmt::format("{} {} {}", at(Hold::any, operation.operands[0]), operation.op, rule), Hold::any};
  }

  HeldSource pages(const std::vector<Term>& operands) const {
    std::string source =
        fmt::format("every page of {} by {}", at(Hold::either, operands[0]), at(Hold::either, operands[1]));
    if (operands.size() > 2)
      source += " using " + at(operands[2].as<ObjectTerm>() != nullptr ? Hold::any : Hold::term, operands[2]);
    return {std::move(source), Hold::read};
  }

  HeldSource negation(const Term& term) const {
    if (const auto* test = term.as<Operation>(); test != nullptr && test->op == "present")
      return {at(Hold::either, test->operands[0]) + " is not present", Hold::comparison};
    const auto* read = term.as<Read>();
    if (read == nullptr || !is_state(read->kind)) return {"not " + at(Hold::sum, term), Hold::negation};
    const std::string opposite = read->kind == Query::Kind::visible ? "hidden"
                                 : read->kind == Query::Kind::enabled
                                     ? "disabled"
                                     : fmt::format("not {}", name_of(read->kind));
    return {fmt::format("{} is {}", at(Hold::either, read->target[0]), opposite), Hold::comparison};
  }

  // Selectors and JavaScript are full of quotes and backslashes, which raw text spares.
  std::string code(const Term& term) const {
    static const RE2 suits_raw(R"([ -&(-~]*["\\][ -&(-~]*)");
    const std::string* text = literal_text(term);
    return text != nullptr && RE2::FullMatch(*text, suits_raw) ? "'" + *text + "'" : at(Hold::term, term);
  }

  static std::string role_source(const LocatorTerm& locator, const std::string& name) {
    if (name.empty()) return "role " + locator.role;
    // The short form is for ARIA's roles before a literal.
    const bool is_short = grammar::is_aria_role(locator.role) && (name[0] == '"' || name[0] == '/');
    return fmt::format("{}{} {}", is_short ? "" : "role ", locator.role, name);
  }

  static std::string rank_source(int index, const std::string& computed) {
    if (!computed.empty()) return " nth " + computed;
    return index == 1 ? " first" : index == -1 ? " last" : fmt::format(" nth {}", index);
  }

  template <class Item>
  std::string joined(const std::vector<Item>& items) const {
    std::string source;
    for (const Item& item : items) source += (source.empty() ? "" : ", ") + at(Hold::any, item);
    return source;
  }
};

}  // namespace

std::string hag_expression(const Term& term) {
  return ExpressionPrinter().at(Hold::any, term);
}

std::string hag_term(const Term& term) {
  return ExpressionPrinter().at(Hold::term, term);
}

}  // namespace hag::codegen
