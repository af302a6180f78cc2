// The built-in function that reads a number from text.
#include "runtime/core/numbers.hpp"

#include <fmt/format.h>

#include "interpreter/values.hpp"
#include "stdlib/functions.hpp"

namespace hag::stdlib {

Result<Value> number(const Call& call) {
  const Value& given = call.arguments[0];
  if (given.is(Value::Type::number)) return given;
  if (const auto found = number_in(trimmed(given.as_text()))) return *found;
  std::vector<std::string> hints;
  if (given.as_text().find_first_of("0123456789") != std::string::npos) {
    hints.emplace_back("it must have one number, written in full; capture(text, /…/) can pick one out");
  }
  return failure(fmt::format("cannot read a number from {}", interpreter::describe(given)), std::move(hints));
}

}  // namespace hag::stdlib
