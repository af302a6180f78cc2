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

TEST_CASE("a program's null in the wrong place is a failure, so that a check looks again") {
  using hag::ErrorKind;
  const hag::builtins::Function<> upper("upper");
  CHECK(upper(nullptr).error().kind == ErrorKind::failure);
  CHECK(upper(1).error().kind == ErrorKind::usage);
  CHECK(hag::builtins::compare(nullptr, "contains", "a").error().kind == ErrorKind::failure);
  CHECK(hag::builtins::compare(1, "contains", "a").error().kind == ErrorKind::usage);
}
