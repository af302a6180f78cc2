// <hag/builtins.hpp> checks what the checker would have, since a program's calls have passed no checker.
#include <hag/builtins.hpp>

#include "tests/unit/catch.hpp"

TEST_CASE("a program's wrong call of a built-in function is an error") {
  using hag::builtins::Function;
  CHECK(Function<>("nothing")().error().message == "there is no built-in function `nothing`");
  CHECK(Function<>("len")().error().message == "wrong number of arguments for `len(value)`");
  CHECK(Function<>("len")("a", "b").error().message == "wrong number of arguments for `len(value)`");
  CHECK(Function<>("upper")(1).error().message == "`upper` needs text, not the number 1");
  CHECK(Function<>("cookies")().error().message == "`cookies` takes a page first");
  CHECK(Function<std::string>("len")("a").error().message == "the number 1 is not text");
  CHECK(hag::builtins::compare(1, "<>", 2).error().message == "there is no operator `<>`");
}

TEST_CASE("a program's null in the wrong place has a code of its own, so that a check looks again") {
  using hag::ErrorCode;
  const hag::builtins::Function<> upper("upper");
  CHECK(upper(nullptr).error().code == ErrorCode::null_value);
  CHECK(upper(1).error().code == ErrorCode::other);
  CHECK(hag::builtins::compare(nullptr, "contains", "a").error().code == ErrorCode::null_value);
  CHECK(hag::builtins::compare(1, "contains", "a").error().code == ErrorCode::other);
}

TEST_CASE("a Number keeps the digits of a long integer, which a double refuses") {
  const hag::Value id = hag::Value::from_digits("1234567890123456789");
  const hag::Number number = hag::Number::of(id);
  CHECK(to_string(hag::Value(-(number + 1) * 2)) == "-2469135780246913580");
  CHECK(to_string(hag::Value(fmod(number, 1000) / 2)) == "394.5");
  CHECK((number < number + 1 && number != number - 1 && number > 5));
  CHECK_FALSE(hag::builtins::as<double>(id));
}
