#include <hag/builtins.hpp>
#include <hag/number.hpp>

namespace hag {

Number Number::of(const Value& number) {
  Number made(number.as_number());
  if (number.is_long_integer()) made.digits_ = std::make_shared<const Value>(number);
  return made;
}

Number Number::exactly_with(char op, const Number& other, double nearest) const {
  return of(detail::call_operator(*this, {&op, 1}, other).value_or(nearest));
}

}  // namespace hag
