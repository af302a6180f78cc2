// <hag/text.hpp> gives a generated program the results that its script had.
#include <hag/text.hpp>

#include "tests/unit/catch.hpp"

TEST_CASE("replace takes an empty match that follows another match, as JavaScript does") {
  CHECK(hag::replace("abc", hag::Pattern{"b*"}, "-").value() == "-a--c-");
  CHECK(hag::replace("é€", "", "|").value() == "|é|€|");
}

TEST_CASE("replace leaves a dollar sign that names no group") {
  CHECK(hag::replace("a1", hag::Pattern{R"((\d))"}, R"($1 $2 \1 $)").value() == R"(a1 $2 \1 $)");
}

TEST_CASE("capture works with more patterns than are remembered") {
  for (int row = 0; row < 2500; ++row) {
    const std::string id = std::to_string(row);
    REQUIRE(hag::capture("#" + id + "=ok", hag::Pattern{"#" + id + "=(.*)"}).value() == "ok");
  }
}
