#include <hag/step.hpp>

#include "runtime/core/json.hpp"
#include "runtime/core/locators.hpp"
#include "tests/unit/catch.hpp"

TEST_CASE("a locator prints with only the parentheses that it needs") {
  const auto row = hag::css("tr").containing("Ada");
  const auto remove = hag::role("button", "Delete");
  CHECK(to_string(remove.in(row)) == R"(button "Delete" in css "tr" containing "Ada")");
  CHECK(to_string(remove.in(row).first()) == R"((button "Delete" in css "tr" containing "Ada") first)");
  CHECK(to_string((hag::role("link") | hag::text(hag::Pattern{"a/b", "i"})).last()) ==
        R"((role link | text /a\/b/i) last)");
}

TEST_CASE("a locator survives the trip to the page") {
  const auto locator =
      hag::role("button", hag::Pattern{"^x", "i"}).in(hag::xpath("//p").nth(3)) | hag::alt("");
  CHECK(hag::locator_from_wire(hag::to_wire(locator)) == locator);
}

TEST_CASE("a step hides its secret operands") {
  hag::Value password = "hunter2";
  password.mark_secret();
  CHECK(to_string(hag::Step{"fill", {hag::label("Password"), password}}) ==
        R"(fill label "Password" with ***)");
}

TEST_CASE("changing a list leaves its copies alone") {
  hag::Value list = hag::Value::List{1};
  const hag::Value copy = list;
  list.edit_list().emplace_back(2);
  CHECK(to_string(copy) == "[1]");
  CHECK(to_string(list) == "[1, 2]");
}

TEST_CASE("JSON with half a surrogate pair is read") {
  const auto json = hag::parse_value(R"(["a\ud83cb", "\ud83c\udf89", "\\ud83c", "\udc00"])");
  REQUIRE(json);
  CHECK(hag::dump_value(*json) == "[\"a\uFFFDb\",\"\U0001F389\",\"\\\\ud83c\",\"\uFFFD\"]");
}

TEST_CASE("JSON that nests absurdly is refused") {
  CHECK(hag::parse_value(std::string(100000, '[')).error().message == "JSON is nested more than 500 deep");
}
