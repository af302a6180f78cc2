#include "codegen/import/selenium/expressions.hpp"

#include <re2/re2.h>

#include <array>

#include "codegen/import/shorthand.hpp"

namespace hag::codegen::selenium {
namespace {

using namespace ir;

std::optional<Typed> combined(Typed left, std::string op, Typed right) {
  const bool are_numbers = left.type == Type::number && right.type == Type::number;
  const bool are_alike = left.type == right.type && left.type != Type::unknown;
  if (op == "+" && (left.type == Type::text || right.type == Type::text)) {
    if (left.type == Type::unknown || right.type == Type::unknown) return std::nullopt;
    return Typed{joined_text({std::move(left.term), std::move(right.term)}), Type::text};
  }
  bool fits = are_numbers;
  Type type = Type::boolean;
  if (op == "||" || op == "&&") {
    fits = are_alike && left.type == Type::boolean;
    op = op == "||" ? "or" : "and";
  } else if (op[0] == '=' || op[0] == '!') {
    fits = are_alike;
    op.resize(2);
  } else if (op[0] != '<' && op[0] != '>') {
    type = Type::number;
    // hag does not divide by zero.
    if (op == "/" || op == "%") fits = fits && constant_of(right.term).value_or(0).number_or(0) != 0;
  }
  if (!fits) return std::nullopt;
  return Typed{operation(std::move(left.term), std::move(op), std::move(right.term)), type};
}

class Translator {
 public:
  Translator(const std::string& code, const Lookup& lookup) : rest_(code), lookup_(lookup) {}

  std::optional<Typed> whole() {
    std::optional<Typed> result = binary(0);
    return rest_.empty() ? result : std::nullopt;
  }

 private:
  bool take(char symbol) {
    while (rest_.starts_with(" ")) rest_.remove_prefix(1);
    if (rest_.empty() || rest_[0] != symbol) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::optional<Typed> binary(size_t level) {
    static const std::array<RE2, 6> operators = {RE2(R"(\s*(\|\|))"),    RE2(R"(\s*(&&))"),
                                                 RE2(R"(\s*([=!]==?))"), RE2(R"(\s*([<>]=?))"),
                                                 RE2(R"(\s*([+-]))"),    RE2(R"(\s*([*/%]))")};
    if (level == operators.size()) return primary();
    std::optional<Typed> left = binary(level + 1);
    for (std::string op; left && RE2::Consume(&rest_, operators.at(level), &op);) {
      std::optional<Typed> right = binary(level + 1);
      left = right ? combined(std::move(*left), op, std::move(*right)) : std::nullopt;
    }
    return left;
  }

  std::optional<Typed> list() {
    ListTerm items;
    for (bool is_over = take(']'); !is_over; is_over = take(']')) {
      std::optional<Typed> item = items.items.empty() || take(',') ? binary(0) : std::nullopt;
      if (!item) return std::nullopt;
      items.items.push_back(std::move(item->term));
    }
    return Typed{{std::move(items)}};
  }

  std::optional<Typed> primary() {
    static const RE2 number(R"(\s*((?:0|[1-9]\d{0,14})(?:\.\d+)?))");
    static const RE2 text(R"re(\s*(?:"([^"\\$\n]*)"|'([^'\\$\n]*)'))re");
    static const RE2 boolean(R"(\s*(true|false))");
    static const RE2 reference(R"(\s*\$\{([^{}]+)\}(?:\.([A-Za-z_]\w*))?)");
    std::string first;
    std::string second;
    if (double value = 0; RE2::Consume(&rest_, number, &value)) return Typed{literal(value), Type::number};
    if (RE2::Consume(&rest_, text, &first, &second)) return Typed{literal(first + second), Type::text};
    if (RE2::Consume(&rest_, boolean, &first)) return Typed{literal(first == "true"), Type::boolean};
    if (RE2::Consume(&rest_, reference, &first, &second)) return lookup_(first, second);
    if (take('[')) return list();
    if (take('!')) {
      std::optional<Typed> inner = primary();
      if (!inner || inner->type != Type::boolean) return std::nullopt;
      return Typed{negated(std::move(inner->term)), Type::boolean};
    }
    std::optional<Typed> inner = take('(') ? binary(0) : std::nullopt;
    return take(')') ? inner : std::nullopt;
  }

  re2::StringPiece rest_;
  const Lookup& lookup_;
};

}  // namespace

std::optional<Typed> translate(const std::string& code, const Lookup& lookup) {
  constexpr size_t longest = 160;  // Which also keeps its nesting within the language's limit.
  return code.size() <= longest ? Translator(code, lookup).whole() : std::nullopt;
}

}  // namespace hag::codegen::selenium
