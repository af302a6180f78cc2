// Built-in functions that read, round and write numbers.
#include "runtime/core/numbers.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "runtime/core/text.hpp"
#include "stdlib/functions/functions.hpp"
#include "stdlib/values/operators.hpp"
#include "stdlib/values/values.hpp"

namespace hag::stdlib {
namespace {

// Moves the point in the number as it is written, so that 1.005 is half way between 1 and 1.01.
double times_ten_to(double value, int power) {
  const std::string written = fmt::format("{:.14e}", value);
  const size_t mark = written.find('e');
  const std::string moved =
      fmt::format("{}e{}", written.substr(0, mark), std::stoi(written.substr(mark + 1)) + power);
  std::from_chars(moved.data(), moved.data() + moved.size(), value);
  return value;
}

Result<double> rounded(const Call& call, int least_digits) {
  const double value = call.arguments[0].as_number();
  const int digits = call.arguments[1].is_null()
                         ? 0
                         : HAG_TRY(whole_number(call.arguments[1], "`digits`", least_digits, 15));
  // Adding zero turns -0 into 0.
  if (digits == 0) return std::round(value) + 0.0;
  if (std::abs(value) * std::pow(10, digits) >= 1e15) return value;
  return times_ten_to(std::round(times_ten_to(value, digits)), -digits) + 0.0;
}

// With no locale, "1.299" and "1,299" are read as in English, unless their page says otherwise.
Result<Value> unless_page_differs(Value found, const Call& call) {
  if (!call.is_from_comma_page || !call.arguments[1].text_or_empty().empty()) return found;
  const std::string& text = call.arguments[0].as_text();
  const std::vector<std::string> figures = two_way_figures(text);
  if (figures.empty() || !call.is_from_comma_page(figures.front()) ||
      number_in(text, "de").value_or(found) == found)
    return found;
  return failure(
      R"(the page seems to write a decimal comma; name the locale, as in number(text, "de") or number(text, "en"))");
}

}  // namespace

Result<Value> number(const Call& call) {
  const Value& given = call.arguments[0];
  if (given.is(Value::Type::number)) return given;
  Result<Value> found = number_in(given.as_text(), call.arguments[1].text_or_empty());
  if (found) found = unless_page_differs(*found, call);
  if (found || found.error().kind != ErrorKind::failure) return found;
  std::vector<std::string> hints;
  if (given.as_text().find_first_of("0123456789") != std::string::npos)
    hints.push_back(found.error().message);
  return failure(fmt::format("cannot read a number from {}", describe(given)), std::move(hints));
}

Result<Value> round(const Call& call) {
  if (call.arguments[0].is_long_integer() && call.arguments[1].number_or(0) >= 0) return call.arguments[0];
  return HAG_TRY(rounded(call, -15));
}

Result<Value> floor(const Call& call) {
  if (call.arguments[0].is_long_integer()) return call.arguments[0];
  return std::floor(call.arguments[0].as_number());
}

Result<Value> ceil(const Call& call) {
  if (call.arguments[0].is_long_integer()) return call.arguments[0];
  return std::ceil(call.arguments[0].as_number()) + 0.0;
}

Result<Value> abs(const Call& call) {
  return call.arguments[0].as_number() < 0 ? negated(call.arguments[0]) : call.arguments[0];
}

Result<Value> fixed(const Call& call) {
  const double value = HAG_TRY(rounded(call, 0));
  const int digits = static_cast<int>(call.arguments[1].as_number());
  if (!call.arguments[0].is_long_integer()) return fmt::format("{:.{}f}", value, digits);
  return digits_of(call.arguments[0]) + fmt::format("{:.{}f}", 0.0, digits).substr(1);
}

}  // namespace hag::stdlib
