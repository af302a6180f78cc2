// <hag/text.hpp> gives a generated program the results that its script had.
#include <hag/text.hpp>

#include "runtime/core/text.hpp"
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

TEST_CASE("code points are counted and skipped wherever they lie in a long text") {
  std::string text;
  for (int round = 0; round < 20; ++round) text += "aé€😀bcdefghij";
  const std::vector<std::string_view> points = hag::code_points(text);
  for (size_t at = 0; at < points.size(); ++at) {
    const std::string_view rest = hag::after_code_points(text, at);
    REQUIRE(rest.data() == points[at].data());
    REQUIRE(hag::count_code_points(rest) == points.size() - at);
  }
  CHECK(hag::after_code_points(text, points.size() + 5).empty());
}
