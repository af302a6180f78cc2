#include "stdlib/values/operators.hpp"

#include <fmt/format.h>
#include <openssl/bn.h>

#include <algorithm>
#include <cmath>

#include "runtime/core/patterns.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/value_changes.hpp"
#include "runtime/core/value_index.hpp"
#include "stdlib/values/values.hpp"

namespace hag {
namespace {

using grammar::Operator;

tl::unexpected<Error> mismatch(Operator op, const Value& left, const Value& right) {
  const auto has = [&](Value::Type type) { return left.is(type) || right.is(type); };
  std::vector<std::string> hints;
  if (has(Value::Type::text) && op == Operator::add)
    hints.emplace_back("to join them, write \"${a}${b}\" or use string(…)");
  if (has(Value::Type::text) && has(Value::Type::number))
    hints.emplace_back("to read the text as a number, use number(…)");
  if (has(Value::Type::duration) && has(Value::Type::number))
    hints.emplace_back("a duration has a unit, as in 250ms or 2s");
  if (has(Value::Type::locator))
    hints.emplace_back("to read a locator, write `text of`, `value of` or `count of` before it");
  if (has(Value::Type::pattern) && op != Operator::matches)
    hints.emplace_back("to test text against a pattern, use `matches`");
  if (op == Operator::matches && right.is(Value::Type::text))
    hints.emplace_back("write a /pattern/, or use `contains`");
  return usage_error(
      fmt::format("`{}` cannot take {} and {}", spelling(op), describe_typed(left), describe_typed(right)),
      std::move(hints));
}

Result<Value> ordered(Operator op, const Value& left, const Value& right) {
  if (left.type() != right.type() ||
      !(left.is(Value::Type::number) || left.is(Value::Type::text) || left.is(Value::Type::duration))) {
    return mismatch(op, left, right);
  }
  const std::partial_ordering order = left.is(Value::Type::number) ? compare_numbers(left, right)
                                      : left.is(Value::Type::text)
                                          ? left.as_text() <=> right.as_text()
                                          : left.as_duration() <=> right.as_duration();
  return apply_to_doubles(op,
                          std::is_lt(order)   ? -1
                          : std::is_eq(order) ? 0
                          : std::is_gt(order) ? 1
                                              : NAN,
                          0);
}

Result<Value> containment(Operator op, const Value& left, const Value& right) {
  if (left.is(Value::Type::text) && right.is(Value::Type::pattern))
    return HAG_TRY(has_match(left.as_text(), right.as_pattern()));
  if (op == Operator::contains) {
    if (left.is(Value::Type::text) && right.is(Value::Type::text))
      return left.as_text().find(right.as_text()) != std::string::npos;
    if (left.is(Value::Type::list)) return has_equal_item(left, right);
    if (left.is(Value::Type::object) && right.is(Value::Type::text))
      return left.find(right.as_text()) != nullptr;
  }
  return mismatch(op, left, right);
}

Result<double> calculated(Operator op, double left, double right) {
  if (const Value result = apply_to_doubles(op, left, right); !result.is_null()) return result.as_number();
  const bool divides = op == Operator::divide || op == Operator::remainder;
  return failure(divides && right == 0 ? "division by zero" : "the result is too large for a number");
}

// Doubles would make `id + 1` the id itself.
Value calculated_exactly(Operator op, const Value& left, const Value& right) {
  using Big = std::unique_ptr<BIGNUM, decltype(&BN_free)>;
  const auto big = [](const Value& whole) {
    BIGNUM* made = nullptr;
    BN_dec2bn(&made, digits_of(whole).c_str());
    return Big(made, BN_free);
  };
  const std::unique_ptr<BN_CTX, decltype(&BN_CTX_free)> scratch(BN_CTX_new(), BN_CTX_free);
  const Big a = big(left);
  const Big b = big(right);
  const Big result = big(0);
  const Big rest = big(0);
  if (op == Operator::add) BN_add(result.get(), a.get(), b.get());
  if (op == Operator::subtract) BN_sub(result.get(), a.get(), b.get());
  if (op == Operator::multiply) BN_mul(result.get(), a.get(), b.get(), scratch.get());
  if (op == Operator::remainder) BN_div(nullptr, result.get(), a.get(), b.get(), scratch.get());
  if (op == Operator::divide) BN_div(result.get(), rest.get(), a.get(), b.get(), scratch.get());
  if (BN_is_zero(rest.get()) == 0) return left.as_number() / right.as_number();
  const std::unique_ptr<char, void (*)(char*)> digits(BN_bn2dec(result.get()),
                                                      [](char* text) { OPENSSL_free(text); });
  return Value::from_digits(digits.get());
}

Result<Value> with_numbers(Operator op, const Value& left, const Value& right) {
  const double nearest = HAG_TRY(calculated(op, left.as_number(), right.as_number()));
  const auto is_whole = [](const Value& one) { return std::trunc(one.as_number()) == one.as_number(); };
  const bool is_exact =
      (left.is_long_integer() || right.is_long_integer()) && is_whole(left) && is_whole(right);
  if (is_exact) return calculated_exactly(op, left, right);
  return nearest;
}

Result<Value> with_durations(Operator op, const Value& left, const Value& right) {
  const bool both = left.is(Value::Type::duration) && right.is(Value::Type::duration);
  const bool scales =
      (op == Operator::multiply && (left.is(Value::Type::number) || right.is(Value::Type::number))) ||
      (op == Operator::divide && right.is(Value::Type::number));
  if (both ? op == Operator::multiply : !scales) return mismatch(op, left, right);
  const auto amount = [](const Value& value) {
    return value.is(Value::Type::number) ? value.as_number()
                                         : static_cast<double>(value.as_duration().count());
  };
  const double result = HAG_TRY(calculated(op, amount(left), amount(right)));
  if (both && op == Operator::divide) return result;
  if (std::abs(result) > 365 * 24 * 3600e3) return failure("a duration can be a year at most");
  return Duration(std::llround(result));
}

Result<Value> arithmetic(Operator op, Value left, const Value& right) {
  if (left.is(Value::Type::number) && right.is(Value::Type::number)) return with_numbers(op, left, right);
  if (left.is(Value::Type::duration) || right.is(Value::Type::duration))
    return with_durations(op, left, right);
  if (op == Operator::add && left.is(Value::Type::text) && right.is(Value::Type::text)) {
    HAG_TRY(check_text_size(stored_size(left) + right.as_text().size()));
    return with_text(std::move(left), right.as_text());
  }
  if (op == Operator::add && left.is(Value::Type::list) && right.is(Value::Type::list)) {
    HAG_TRY(check_list_size(stored_size(left) + right.as_list().size()));
    return with_items(std::move(left), right.as_list());
  }
  return mismatch(op, left, right);
}

Result<Value> refined(Operator op, const Value& left, const Value& right) {
  const std::string subject = fmt::format("`{}`", spelling(op));
  if (op == Operator::inside &&
      (right.is(Value::Type::list) || right.is(Value::Type::text) || right.is(Value::Type::object)) &&
      !left.is(Value::Type::locator)) {
    return usage_error("`in` is for locators", {"to look for a value, write `LIST contains VALUE`"});
  }
  if (!left.is(Value::Type::locator)) return wrong_type(subject, "a locator", left);
  if (op == Operator::being) return left.as_locator().being(right.as_text());
  if (op == Operator::not_being) return left.as_locator().not_being(right.as_text());
  if (goes_by_text(op)) {
    if (!right.is(Value::Type::text) && !right.is(Value::Type::pattern))
      return wrong_type(subject, "text or a pattern", right);
    return op == Operator::containing ? left.as_locator().containing(as_text_or_pattern(right))
                                      : left.as_locator().not_containing(as_text_or_pattern(right));
  }
  if (op == Operator::nth) {
    const double rank = right.number_or(0);
    if (rank < 1 || rank > 1e9 || rank != std::trunc(rank))
      return wrong_type(subject, "a whole number from 1", right);
    return left.as_locator().nth(static_cast<int>(rank));
  }
  if (!right.is(Value::Type::locator)) return wrong_type(subject, "a locator", right);
  if (op == Operator::having) return left.as_locator().having(right.as_locator());
  if (op == Operator::not_having) return left.as_locator().not_having(right.as_locator());
  return op == Operator::inside ? left.as_locator().in(right.as_locator())
                                : left.as_locator() | right.as_locator();
}

}  // namespace

std::optional<Operator> operator_spelt(std::string_view word) {
  for (auto rank = static_cast<int>(Operator::equal); rank <= static_cast<int>(Operator::nth); ++rank) {
    if (const auto op = static_cast<Operator>(rank); spelling(op) == word) return op;
  }
  return std::nullopt;
}

double remainder_of(double left, double right) {
  const auto is_whole = [](double number) {
    return std::abs(number) < 0x1p53 && static_cast<double>(static_cast<std::int64_t>(number)) == number;
  };
  if (right == 0 || !is_whole(left) || !is_whole(right)) return std::fmod(left, right);
  return std::copysign(
      static_cast<double>(static_cast<std::int64_t>(left) % static_cast<std::int64_t>(right)), left);
}

Result<Value> apply_operator(Operator op, Value left, const Value& right) {
  if (left.is_plain_number() && right.is_plain_number()) {
    if (Value result = apply_to_doubles(op, left.as_number(), right.as_number()); !result.is_null())
      return result;
  }
  switch (op) {
    case Operator::equal:
    case Operator::not_equal:
      if (left.type() != right.type() && !left.is_null() && !right.is_null())
        return mismatch(op, left, right);
      return (left == right) == (op == Operator::equal);
    case Operator::less:
    case Operator::less_or_equal:
    case Operator::greater:
    case Operator::greater_or_equal:
      return ordered(op, left, right);
    case Operator::contains:
    case Operator::matches:
      return containment(op, left, right);
    default:
      return op >= Operator::either ? refined(op, left, right) : arithmetic(op, std::move(left), right);
  }
}

Value negated(const Value& amount) {
  if (amount.is(Value::Type::duration)) return -amount.as_duration();
  return amount.is_long_integer() ? calculated_exactly(Operator::subtract, 0, amount)
                                  : Value(-amount.as_number());
}

Result<Value> field_of(const Value& object, const std::string& name) {
  if (const Value* found = object.find(name)) return *found;
  const std::string message = fmt::format("{} has no field `{}`", describe_typed(object), name);
  if (object.is_null()) return failure(message);
  if (!object.is(Value::Type::object)) {
    if (name == "length" || name == "size") return usage_error(message, {"use len(…)"});
    return usage_error(message);
  }
  std::vector<std::string> names;
  // A larger object is a table, in which a script may well try one name after another.
  constexpr size_t most_names_compared = 200;
  if (!object.is_secret() && object.as_object().size() <= most_names_compared) {
    for (const auto& field : object.as_object()) names.push_back(field.first);
  }
  return failure(message, did_you_mean(name, names));
}

Result<Value> item_of(const Value& container, const Value& index) {
  if (container.is(Value::Type::object) || (container.is_null() && index.is(Value::Type::text))) {
    if (!index.is(Value::Type::text)) return wrong_type("an object's index", "text", index);
    if (index.is_secret() && container.find(index.as_text()) == nullptr)
      return failure("there is no field ***");
    return field_of(container, index.as_text());
  }
  if (container.is_null()) return failure(fmt::format("null has no item {}", describe(index)));
  if (container.is(Value::Type::locator))
    return usage_error("a locator has no index", {"use `nth`, which counts from 1, or `all`"});
  if (!container.is(Value::Type::list) && !container.is(Value::Type::text))
    return wrong_type("`[…]`", "a list, text or an object", container);
  if (!index.is(Value::Type::number)) return wrong_type("an index", "a number", index);

  const bool is_list = container.is(Value::Type::list);
  const size_t size = is_list ? container.as_list().size() : count_characters(container);
  if (const double at = index.as_number();
      at >= 0 && at < static_cast<double>(size) && at == std::trunc(at)) {
    const auto place = static_cast<size_t>(at);
    return is_list ? container.as_list()[place] : Value(characters_of(container, place, 1));
  }
  return failure(
      fmt::format("there is no item {} in {} of length {}", describe(index), type_name(container.type()),
                  container.is_secret() ? "***" : std::to_string(size)),
      {"indexes count from 0"});
}

tl::unexpected<Error> wrong_type(std::string_view subject, std::string_view wanted, const Value& found) {
  std::vector<std::string> hints;
  if (wanted == "a locator" && found.is(Value::Type::text))
    hints = {fmt::format("try: text {0}, or css {0}", describe(found))};
  if (wanted == "a duration" && found.is(Value::Type::number))
    hints = {fmt::format("give a unit, as in {0}ms or {0}s", describe(found))};
  if (wanted == "true or false") {
    hints = {found.is(Value::Type::locator) ? fmt::format("try: {} is visible", describe(found))
                                            : "compare it with something, as in `x != null` or `len(x) > 0`"};
  }
  return usage_error(fmt::format("{} needs {}, not {}", subject, wanted, describe_typed(found)),
                     std::move(hints));
}

}  // namespace hag
